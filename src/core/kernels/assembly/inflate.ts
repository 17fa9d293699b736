// DEFLATE, RFC 1951. A call stops where its input or its room ends, and the next goes on from the bytes at `state`.
import { copyMatch } from './lz/copy'

export const base: usize = __heap_base

const HEADER = 0
const STORED = 1
const CODED = 2
const ENDED = 3

const LITERAL_CODES = 288
const DISTANCE_CODES = 32

@unmanaged
class State {
  /** The position in the input, in bits. */
  bit: u32
  mode: u32
  isLastBlock: u32
  storedLeft: u32
}

/** A State, then the code lengths of the current block. All zero at the start of a stream. */
export const state: usize = memory.data(16 + LITERAL_CODES + DISTANCE_CODES, 16)
const LENGTHS = state + 16

// A Huffman code is a table for its short codes, a count of codes by length, and its symbols in code order.
const TABLE_BITS: u32 = 11
const COUNTS = 2 << TABLE_BITS
const SYMBOLS = COUNTS + 2 * 16
const LITERALS = memory.data(SYMBOLS + 2 * LITERAL_CODES, 16)
const DISTANCES = memory.data(SYMBOLS + 2 * DISTANCE_CODES, 16)
const CODE_LENGTH_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15])
const NO_SYMBOL: u32 = (0xfff << 4) | 15

/** At least 57 bits, which is more than a length and a distance take. */
function peek(from: usize, bit: u32): u64 {
  return load<u64>(from + (bit >> 3)) >> (bit & 7)
}

function lowBits(bits: u64, count: u32): u32 {
  return (<u32>bits) & ((1 << count) - 1)
}

/** Section 3.2.2. False if there are more codes than their lengths allow. */
function buildCode(code: usize, lengths: usize, symbols: u32): bool {
  memory.fill(code, 0, SYMBOLS)
  let next: u32 = 0
  let placed: u32 = 0
  for (let length: u32 = 1; length < 16; length++, next <<= 1) {
    const before = placed
    for (let symbol: u32 = 0; symbol < symbols; symbol++) {
      if (load<u8>(lengths + symbol) != length) continue
      if (next >> length) return false
      store<u16>(code + 2 * placed++, symbol, SYMBOLS)
      // Codes are packed starting from their highest bit.
      let slot: u32 = 0
      for (let bit: u32 = 0; bit < length; bit++) slot = (slot << 1) | ((next >> bit) & 1)
      for (; length <= TABLE_BITS && slot >> TABLE_BITS == 0; slot += 1 << length) {
        store<u16>(code + 2 * slot, (symbol << 4) | length)
      }
      next++
    }
    store<u16>(code + 2 * length, placed - before, COUNTS)
  }
  return true
}

function findLongCode(code: usize, bits: u64): u32 {
  let rank: u32 = 0
  let passed: u32 = 0
  for (let length: u32 = 1; length < 16; length++, bits >>= 1) {
    const count = <u32>load<u16>(code + 2 * length, COUNTS)
    rank = (rank << 1) | ((<u32>bits) & 1)
    if (rank < count) return ((<u32>load<u16>(code + 2 * (passed + rank), SYMBOLS)) << 4) | length
    rank -= count
    passed += count
  }
  return NO_SYMBOL
}

/** The symbol that `bits` start with, times 16, plus its code's length. */
function lookUp(code: usize, bits: u64): u32 {
  const entry = <u32>load<u16>(code + 2 * lowBits(bits, TABLE_BITS))
  return entry ? entry : findLongCode(code, bits)
}

/** Section 3.2.7. The bit after the lengths, which is past `end` if the input ran out; 0 if they are invalid. */
function readLengths(from: usize, bit: u32, end: u32): u32 {
  const sizes = <u32>peek(from, bit)
  const literals: u32 = 257 + (sizes & 31)
  const total: u32 = literals + 1 + ((sizes >> 5) & 31)
  bit += 14
  memory.fill(LENGTHS, 0, 19)
  for (let index: u32 = 0; index < 4 + ((sizes >> 10) & 15); index++, bit += 3) {
    store<u8>(LENGTHS + load<u8>(CODE_LENGTH_ORDER + index), peek(from, bit) & 7)
  }
  if (!buildCode(DISTANCES, LENGTHS, 19)) return bit > end ? bit : 0
  memory.fill(LENGTHS, 0, LITERAL_CODES + DISTANCE_CODES)
  for (let index: u32 = 0, length: u32 = 0; index < total && bit <= end;) {
    const entry = lookUp(DISTANCES, peek(from, bit))
    const symbol = entry >> 4
    const extra: u32 = symbol < 16 ? 0 : symbol == 18 ? 7 : symbol - 14
    const times: u32 = (symbol < 16 ? 1 : symbol == 18 ? 11 : 3) + lowBits(peek(from, bit + (entry & 15)), extra & 7)
    bit += (entry & 15) + (extra & 7)
    if (symbol > 18 || (symbol == 16 && index == 0) || index + times > total) return bit > end ? bit : 0
    if (symbol != 16) length = symbol < 16 ? symbol : 0
    for (const last = index + times; index < last; index++) {
      store<u8>(LENGTHS + (index < literals ? index : LITERAL_CODES + index - literals), length)
    }
  }
  return bit
}

/** Sections 3.2.3 to 3.2.6. Leaves the state as it is if the input ends first. False if the header is invalid. */
function readHeader(at: State, from: usize, end: u32): bool {
  const flags = <u32>peek(from, at.bit)
  const kind = (flags >> 1) & 3
  let bit = at.bit + 3
  if (kind == 0) bit = ((bit + 7) & ~7) + 32
  if (kind == 2) bit = readLengths(from, bit, end)
  if (bit > end) return true
  if (kind == 0) {
    const sizes = load<u32>(from + (bit >> 3) - 4)
    at.storedLeft = sizes & 0xffff
    if (at.storedLeft != ~sizes >> 16) return false
  } else if (kind == 1) {
    memory.fill(LENGTHS, 8, LITERAL_CODES)
    memory.fill(LENGTHS + 144, 9, 112)
    memory.fill(LENGTHS + 256, 7, 24)
    memory.fill(LENGTHS + LITERAL_CODES, 5, DISTANCE_CODES)
  }
  at.bit = bit
  at.mode = kind == 0 ? STORED : CODED
  at.isLastBlock = flags & 1
  return bit != 0 && kind != 3
}

/** Section 3.2.5. The end of the output, or 0 if the data is invalid. */
function readCoded(at: State, from: usize, end: u32, oldest: usize, to: usize, limit: usize): usize {
  if (!buildCode(LITERALS, LENGTHS, LITERAL_CODES)) return 0
  if (!buildCode(DISTANCES, LENGTHS + LITERAL_CODES, DISTANCE_CODES)) return 0
  let bit = at.bit
  while (to < limit) {
    const bits = inline.always(peek(from, bit))
    const first = inline.always(lookUp(LITERALS, bits))
    let used = first & 15
    if (bit + used > end) break
    if (first >> 4 < 256) {
      store<u8>(to++, first >> 4)
    } else if (first >> 4 == 256) {
      at.mode = at.isLastBlock ? ENDED : HEADER
      limit = 0
    } else {
      // After the first few codes, each group of four lengths or two distances has one more extra bit.
      const step = (first >> 4) - 257
      if (step > 28) return 0
      let extra = select<u32>((step >> 2) - 1, 0, step - 4 < 24)
      const shortest: u32 = step == 28 ? 255 : select<u32>(step, (4 + (step & 3)) << extra, step < 4)
      const length: u32 = 3 + shortest + lowBits(bits >> used, extra)
      used += extra
      const second = inline.always(lookUp(DISTANCES, bits >> used))
      const reach = second >> 4
      used += second & 15
      extra = select<u32>((reach >> 1) - 1, 0, reach - 2 < 28)
      const distance: u32 = 1 + select<u32>(reach, (2 + (reach & 1)) << extra, reach < 2) + lowBits(bits >> used, extra)
      used += extra
      if (bit + used > end) break
      if (reach > 29 || <usize>distance > to - oldest) return 0
      inline.always(copyMatch(to, distance, length))
      to += length
    }
    bit += used
  }
  at.bit = bit
  return to
}

/**
 * Writes from `to` until about `limit`: a last match may pass it. Matches reach back as far as `oldest`.
 * Returns the end of the output, or 0 if the data is invalid.
 */
export function inflate(from: usize, length: u32, oldest: usize, to: usize, limit: usize): usize {
  const at = changetype<State>(state)
  for (let before = <u32>-1; at.mode != before && to != 0;) {
    before = at.mode
    if (at.mode == HEADER) {
      if (!readHeader(at, from, length * 8)) return 0
    } else if (at.mode == CODED) {
      to = readCoded(at, from, length * 8, oldest, to, limit)
    } else if (at.mode == STORED && to < limit) {
      const count = min(min(at.storedLeft, length - (at.bit >> 3)), <u32>(limit - to))
      memory.copy(to, from + (at.bit >> 3), count)
      to += count
      at.bit += count * 8
      at.storedLeft -= count
      if (at.storedLeft == 0) at.mode = at.isLastBlock ? ENDED : HEADER
    }
  }
  return to
}
