// Huffman codes as DEFLATE writes them. Section numbers are those of RFC 1951.

const MOST_SYMBOLS = 286
/** The trees that are still to be joined: each is a weight above the number of its root. */
const FOREST = memory.data(8 * MOST_SYMBOLS, 8)
/** Of the symbols, and then of the inner nodes. */
const PARENTS = memory.data(2 * 2 * MOST_SYMBOLS, 2)

function takeLightest(trees: u32): u64 {
  let best = FOREST
  let lightest = load<u64>(FOREST)
  for (let at = FOREST + 8; at < FOREST + 8 * trees; at += 8) {
    if (load<u64>(at) >= lightest) continue
    best = at
    lightest = load<u64>(at)
  }
  store<u64>(best, load<u64>(FOREST + 8 * (trees - 1)))
  return lightest
}

/** Gives the longest of the lengths. Each count is first divided by 2 to the power of `flattening`. */
function findLengths(counts: usize, symbols: u32, flattening: u32, code: usize): u32 {
  let trees: u32 = 0
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const count = load<u32>(counts + 4 * symbol)
    if (count) store<u64>(FOREST + 8 * trees++, ((<u64>max<u32>(1, count >> flattening)) << 16) | symbol)
  }
  let root = symbols - 1
  for (; trees > 1; trees--) {
    const first = takeLightest(trees)
    const second = takeLightest(trees - 1)
    store<u16>(PARENTS + 2 * <u32>(first & 0xffff), ++root)
    store<u16>(PARENTS + 2 * <u32>(second & 0xffff), root)
    store<u64>(FOREST + 8 * (trees - 2), (((first >> 16) + (second >> 16)) << 16) | root)
  }
  let longest: u32 = 0
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    let length: u32 = 0
    if (load<u32>(counts + 4 * symbol))
      for (let node = symbol; node != root; node = load<u16>(PARENTS + 2 * node)) length++
    store<u32>(code + 4 * symbol, length)
    longest = max(longest, length)
  }
  return longest
}

/** Section 3.2.2. For each 32-bit count, `code` gets 32 bits: the length in the low byte, and above it the code, reversed. */
export function buildCode(counts: usize, symbols: u32, limit: u32, code: usize): void {
  // Readers want a complete code, which takes two symbols.
  let used = 0
  for (let symbol: u32 = 0; symbol < symbols; symbol++) if (load<u32>(counts + 4 * symbol)) used++
  for (let at = counts; used < 2; at += 4) {
    if (load<u32>(at)) continue
    store<u32>(at, 1)
    used++
  }
  for (let flattening: u32 = 0; findLengths(counts, symbols, flattening, code) > limit;) flattening += 2
  for (let length: u32 = 1, next: u32 = 0; length <= limit; length++, next <<= 1) {
    for (let at = code; at < code + 4 * symbols; at += 4) {
      if (<u32>load<u8>(at) != length) continue
      let reversed: u32 = 0
      for (let bit: u32 = 0; bit < length; bit++) reversed = (reversed << 1) | ((next >> bit) & 1)
      store<u32>(at, (reversed << 8) | length)
      next++
    }
  }
}
