// The Huffman coding of a sequential scan. Section numbers are those of ITU-T T.81.

const TABLE_BITS: u32 = 11
/** A code is a table of its short entries, then the counts by length and the symbols as the file has them (B.2.4.2). */
const COUNTS = 4 << TABLE_BITS
const SYMBOLS = COUNTS + 16
export const CODE_BYTES: usize = SYMBOLS + 256

/** Twice the place in a block of each coefficient, in the order in which they are coded (figure A.6). */
export const ZIGZAG = memory.data(64)
for (let diagonal = 0, index = 0; diagonal < 15; diagonal++) {
  for (let step = max(0, diagonal - 7); step <= min(diagonal, 7); step++) {
    const row = diagonal & 1 ? step : diagonal - step
    store<u8>(ZIGZAG + index++, 2 * (8 * row + diagonal - row))
  }
}

/** From the low byte up: the bits of the code and its value together, those of the value, and the zeros before it. */
function entryOf(symbol: u32, length: u32): u32 {
  return (length + (symbol & 15)) | ((symbol & 15) << 8) | ((symbol >> 4) << 16)
}

/** Annex C. False for a code that libjpeg refuses. */
export function buildCode(code: usize, definition: usize, isDc: bool): bool {
  memory.fill(code, 0, COUNTS)
  memory.copy(code + COUNTS, definition, 16 + 256)
  let symbols = code + SYMBOLS
  for (let length: u32 = 1, next: u32 = 0; length <= 16; length++, next <<= 1) {
    for (let left = <u32>load<u8>(code + length - 1, COUNTS); left > 0; left--, next++) {
      const symbol = <u32>load<u8>(symbols++)
      if ((next + 1) >> length || (isDc && symbol > 15)) return false
      if (length > TABLE_BITS) continue
      const spare = TABLE_BITS - length
      for (let slot = next << spare; slot >> spare == next; slot++) store<u32>(code + 4 * slot, entryOf(symbol, length))
    }
  }
  return true
}

/** 0 if the bits start with no code. */
function findLongEntry(code: usize, bits: u64): u32 {
  for (let length: u32 = 1, rank: u32 = 0, passed: u32 = 0; length <= 16; length++, bits <<= 1) {
    const count = <u32>load<u8>(code + length - 1, COUNTS)
    rank = (rank << 1) | (<u32>(bits >> 63))
    if (rank < count) return entryOf(load<u8>(code + passed + rank, SYMBOLS), length)
    rank -= count
    passed += count
  }
  return 0
}

function lookUp(code: usize, bits: u64): u32 {
  const entry = load<u32>(code + 4 * <usize>(bits >> (64 - TABLE_BITS)))
  return entry ? entry : findLongEntry(code, bits)
}

/** The coded bytes run downwards from here, so that a little-endian load gives their bits in order. */
let top: usize = 0
let position: u32 = 0
let end: u32 = 0

/**
 * Takes the bytes from `from` up to the next marker, without their stuffed zeros (B.1.1.5), and gives that marker's
 * address. The input must end with a marker and 16 bytes of slack; `room` is the end of as many bytes and 512 more.
 */
export function startInterval(from: usize, room: usize): usize {
  let to = room
  while (true) {
    const bytes = v128.load(from)
    v128.store(to - 16, i8x16.shuffle(bytes, bytes, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0))
    const plain = ctz(i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(-1))) | 0x10000)
    from += plain
    to -= plain
    if (plain == 16) continue
    if (load<u8>(from, 1) != 0) break
    from += 2
    to--
  }
  top = room - 8
  position = 0
  end = 8 * <u32>(room - to)
  return from
}

/** At least 57 bits, from the highest down. */
function peek(from: usize, bit: u32): u64 {
  return load<u64>(from - (bit >> 3)) << (bit & 7)
}

/** F.2.2.1: a value whose first bit is 0 is negative. */
function valueOf(bits: u64, entry: u32): i32 {
  const mask = (1 << ((entry >> 8) & 15)) - 1
  const raw = (<i32>rotl<u64>(bits, entry)) & mask
  return select<i32>(raw, raw - mask, raw > mask >> 1)
}

/** F.2.2. Fills a block of 16-bit coefficients that was all zero but for the last DC value. False if the data is invalid. */
export function readBlock(dcCode: usize, acCode: usize, block: usize): bool {
  const from = top
  let bit = position
  let bits = inline.always(peek(from, bit))
  let entry = inline.always(lookUp(dcCode, bits))
  if (entry == 0) return false
  store<i16>(block, load<i16>(block) + inline.always(valueOf(bits, entry)))
  bit += entry & 0xff
  for (let index: u32 = 1; index < 64; index++) {
    // The bits in hand hold the next code, so its look-up need not wait for the load.
    entry = inline.always(lookUp(acCode, bits << entry))
    bits = inline.always(peek(from, bit))
    bit += entry & 0xff
    index += entry >> 16
    if (entry & 0xf00) {
      if (index > 63) return false
      store<i16>(block + load<u8>(ZIGZAG + index), inline.always(valueOf(bits, entry)))
    } else if (entry >> 16 != 15) break
  }
  position = bit
  return entry != 0 && bit <= end
}
