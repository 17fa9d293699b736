// DEFLATE for filtered pixels, in which only long matches pay. Section numbers are those of RFC 1951.
import { buildCode } from './huffman'

const LITERALS = 286
const DISTANCES = 30
const LENGTH_SYMBOLS = 19
const END_OF_BLOCK = 256
const SHORTEST_MATCH = 8
const LONGEST_MATCH = 258
const WINDOW = 1 << 15

/** For the literals and lengths, then the distances, then the code lengths. */
const COUNTS = memory.data(4 * (LITERALS + DISTANCES + LENGTH_SYMBOLS), 16)
const CODES = memory.data(4 * (LITERALS + DISTANCES + LENGTH_SYMBOLS), 16)
const FIRST_LENGTH_SYMBOL: u32 = LITERALS + DISTANCES
const LENGTH_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15])

const HASH_BITS = 13
/** By hash, the low 16 bits of the address where eight bytes were last seen. */
const SEEN = memory.data(2 << HASH_BITS, 16)

let to: usize = 0
let pending: u64 = 0
let pendingBits: u32 = 0

function put(value: u64, bits: u32): void {
  const all = pending | (value << pendingBits)
  const count = pendingBits + bits
  store<u64>(to, all)
  to += count >> 3
  pending = all >> (count & ~7)
  pendingBits = count & 7
}

function count(symbol: u32): void {
  store<u32>(COUNTS + 4 * symbol, load<u32>(COUNTS + 4 * symbol) + 1)
}

/** The block is gone through twice: to count its symbols, and then to write them. */
function emit(symbol: u32, extra: u32, extraBits: u32, isWriting: bool): void {
  if (!isWriting) return count(symbol)
  const code = load<u32>(CODES + 4 * symbol)
  put((code >> 8) | (extra << (code & 15)), (code & 15) + extraBits)
}

/** Section 3.2.5: after the first few, each `2 ** precision` symbols have one more extra bit. */
function emitRanged(first: u32, value: u32, precision: u32, isWriting: bool): void {
  const extraBits = 31 - precision - clz(value | (1 << precision))
  emit(first + (extraBits << precision) + (value >> extraBits), value & ((1 << extraBits) - 1), extraBits, isWriting)
}

function putLiterals(from: usize, end: usize): void {
  for (; from + 3 <= end; from += 3) {
    const a = load<u32>(CODES + 4 * <usize>load<u8>(from))
    const b = load<u32>(CODES + 4 * <usize>load<u8>(from, 1))
    const c = load<u32>(CODES + 4 * <usize>load<u8>(from, 2))
    const two = (a + b) & 0xff
    inline.always(put((<u64>((a >> 8) | ((b >> 8) << a))) | ((<u64>(c >> 8)) << two), two + (c & 0xff)))
  }
  for (; from < end; from++) emit(load<u8>(from), 0, 0, true)
}

/** Each of the `matches` is 32 bits of address, and 16 each of length and distance. The last has no length. */
function emitData(from: usize, matches: usize, isWriting: bool): void {
  for (; ; matches += 8) {
    const start = load<usize>(matches)
    const length = <u32>load<u16>(matches, 4)
    if (isWriting) putLiterals(from, start)
    else for (; from < start; from++) inline.always(count(load<u8>(from)))
    if (length == 0) return emit(END_OF_BLOCK, 0, 0, isWriting)
    if (length == LONGEST_MATCH) emit(LITERALS - 1, 0, 0, isWriting)
    else emitRanged(END_OF_BLOCK + 1, length - 3, 2, isWriting)
    emitRanged(LITERALS, <u32>load<u16>(matches, 6) - 1, 1, isWriting)
    from = start + length
  }
}

/** Section 3.2.7. Only runs of unused symbols are shortened. */
function emitLengths(isWriting: bool): void {
  for (let symbol: u32 = 0; symbol < FIRST_LENGTH_SYMBOL;) {
    let zeros: u32 = 0
    while (zeros < min<u32>(138, FIRST_LENGTH_SYMBOL - symbol) && load<u8>(CODES + 4 * (symbol + zeros)) == 0) zeros++
    if (zeros >= 11) emit(FIRST_LENGTH_SYMBOL + 18, zeros - 11, 7, isWriting)
    else if (zeros >= 3) emit(FIRST_LENGTH_SYMBOL + 17, zeros - 3, 3, isWriting)
    else emit(FIRST_LENGTH_SYMBOL + <u32>load<u8>(CODES + 4 * symbol), 0, 0, isWriting)
    symbol += zeros >= 3 ? zeros : 1
  }
}

function findMatches(from: usize, end: usize, matches: usize): void {
  memory.fill(SEEN, 0, 2 << HASH_BITS)
  for (let at = from, literal = from, misses: usize = 0; at + SHORTEST_MATCH <= end;) {
    const word = load<u64>(at)
    const slot = SEEN + 2 * <usize>((word * 0x9e3779b97f4a7c15) >> (64 - HASH_BITS))
    const distance = (at - load<u16>(slot)) & 0xffff
    store<u16>(slot, at)
    if (distance - 1 >= min<usize>(at - from, WINDOW) || load<u64>(at - distance) != word) {
      // Strides lengthen over a photo.
      at += 1 + min<usize>(misses++ >> 5, 30)
      continue
    }
    while (at > literal && at - distance > from && load<u8>(at - 1) == load<u8>(at - 1 - distance)) at--
    const limit = min(end, at + LONGEST_MATCH)
    let next = at + SHORTEST_MATCH
    while (next + 8 <= limit && load<u64>(next) == load<u64>(next - distance)) next += 8
    while (next < limit && load<u8>(next) == load<u8>(next - distance)) next++
    store<usize>(matches, at)
    store<u32>(matches, <u32>((next - at) | (distance << 16)), 4)
    matches += 8
    literal = at = next
    misses = 0
  }
  store<u64>(matches, end)
}

/**
 * Writes one block, padded to a whole byte, and gives its end. `matches` is room for `length + 8` bytes, and `start` for
 * twice that and 512 more.
 */
export function deflate(from: usize, length: usize, isLast: bool, matches: usize, start: usize): usize {
  findMatches(from, from + length, matches)
  memory.fill(COUNTS, 0, 4 * (FIRST_LENGTH_SYMBOL + LENGTH_SYMBOLS))
  emitData(from, matches, false)
  buildCode(COUNTS, LITERALS, 15, CODES)
  buildCode(COUNTS + 4 * LITERALS, DISTANCES, 15, CODES + 4 * LITERALS)
  emitLengths(false)
  buildCode(COUNTS + 4 * FIRST_LENGTH_SYMBOL, LENGTH_SYMBOLS, 7, CODES + 4 * FIRST_LENGTH_SYMBOL)

  to = start
  put(isLast ? 5 : 4, 3)
  put((LITERALS - 257) | ((DISTANCES - 1) << 5) | ((LENGTH_SYMBOLS - 4) << 10), 14)
  for (let index = 0; index < LENGTH_SYMBOLS; index++)
    put(load<u8>(CODES + 4 * (FIRST_LENGTH_SYMBOL + <u32>load<u8>(LENGTH_ORDER + index))), 3)
  emitLengths(true)
  emitData(from, matches, true)
  // An empty stored block brings the next one to a whole byte (3.2.4).
  if (!isLast) put(0, 3)
  put(0, -pendingBits & 7)
  if (!isLast) put(0xffff0000, 32)
  return to
}
