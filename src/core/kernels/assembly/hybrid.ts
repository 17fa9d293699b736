// Parquet's dictionary indices and levels, in the RLE and bit-packing hybrid of its Encodings.md. Every buffer has 16 bytes of slack.
export const base: usize = __heap_base

function lookUpAs<T>(from: usize, bit: u64, bitWidth: u32, count: usize, table: usize, entries: u32, to: usize): bool {
  const mask = ((<u64>1) << bitWidth) - 1
  for (const end = to + count * sizeof<T>(); to < end; to += sizeof<T>(), bit += bitWidth) {
    const index = <u32>((load<u64>(from + <usize>(bit >> 3)) >> (bit & 7)) & mask)
    if (index >= entries) return false
    store<T>(to, load<T>(table + index * sizeof<T>()))
  }
  return true
}

/** Photos, where each byte stands for a byte and none can be out of range. */
function translate(from: usize, count: usize, table: usize, to: usize): void {
  for (const end = to + count; to < end; from += 8, to += 8) {
    store<u8>(to, load<u8>(table + load<u8>(from)))
    store<u8>(to, load<u8>(table + load<u8>(from, 1)), 1)
    store<u8>(to, load<u8>(table + load<u8>(from, 2)), 2)
    store<u8>(to, load<u8>(table + load<u8>(from, 3)), 3)
    store<u8>(to, load<u8>(table + load<u8>(from, 4)), 4)
    store<u8>(to, load<u8>(table + load<u8>(from, 5)), 5)
    store<u8>(to, load<u8>(table + load<u8>(from, 6)), 6)
    store<u8>(to, load<u8>(table + load<u8>(from, 7)), 7)
  }
}

/** Writes the `width`-byte entries of `count` packed indices, after the first `skip`. False if one is out of range. */
export function lookUp(
  from: usize,
  skip: u32,
  bitWidth: u32,
  count: usize,
  table: usize,
  entries: u32,
  width: u32,
  to: usize,
): bool {
  const bit = <u64>skip * bitWidth
  if (width === 8) return lookUpAs<u64>(from, bit, bitWidth, count, table, entries, to)
  if (width === 4) return lookUpAs<u32>(from, bit, bitWidth, count, table, entries, to)
  if (width === 2) return lookUpAs<u16>(from, bit, bitWidth, count, table, entries, to)
  if (bitWidth !== 8 || entries < 256) return lookUpAs<u8>(from, bit, bitWidth, count, table, entries, to)
  translate(from + skip, count, table, to)
  return true
}

/** Writes `count` copies of the `width`-byte value at `from`. */
export function repeat(from: usize, count: usize, width: u32, to: usize): void {
  let copies = v128.load64_splat(from)
  if (width === 4) copies = v128.load32_splat(from)
  if (width === 2) copies = v128.load16_splat(from)
  if (width === 1) copies = v128.load8_splat(from)
  for (const end = to + count * width; to < end; to += 16) v128.store(to, copies)
}

/** Sets the byte of `seen` for each 1-byte or 2-byte item. */
export function mark(from: usize, count: usize, width: u32, seen: usize): void {
  const end = from + count * width
  while (from < end) {
    const item: usize = width === 1 ? <usize>load<u8>(from) : <usize>load<u16>(from)
    store<u8>(seen + item, 1)
    from += from + 16 + width <= end && sameAsNext(from, width) ? 16 : width
  }
}

function sameAsNext(at: usize, width: usize): bool {
  return !v128.any_true(v128.xor(v128.load(at), v128.load(at + width)))
}

function putVarint(to: usize, value: usize): usize {
  for (; value >= 128; value >>= 7) store<u8>(to++, value | 128)
  store<u8>(to, value)
  return to + 1
}

function codeAt<T>(at: usize, table: usize): u32 {
  const item = <u32>load<T>(at)
  return table ? <u32>load<u16>(table + 2 * item) : item
}

function putPacked<T>(from: usize, end: usize, table: usize, bitWidth: u32, to: usize): usize {
  if (from === end) return to
  const groups = ((end - from) / sizeof<T>() + 7) >> 3
  to = putVarint(to, groups * 2 + 1)
  const stop = to + groups * bitWidth
  memory.fill(stop - bitWidth, 0, bitWidth)
  if (!table && bitWidth === 8 * sizeof<T>()) {
    memory.copy(to, from, end - from)
    return stop
  }
  let bits: u64 = 0
  for (let held: u32 = 0; from < end; from += sizeof<T>()) {
    bits |= (<u64>codeAt<T>(from, table)) << held
    held += bitWidth
    store<u64>(to, bits)
    to += held >> 3
    bits >>= held & ~7
    held &= 7
  }
  return stop
}

function encodeAs<T>(from: usize, count: usize, table: usize, bitWidth: u32, to: usize): usize {
  const size = sizeof<T>()
  const end = from + count * size
  for (let at = from; at + 8 * size <= end;) {
    // Most groups of a photo fail this one test, so the branch is well predicted.
    if (load<u32>(at) !== load<u32>(at + 3 * size)) {
      at += 8 * size
      continue
    }
    let stop = at + size
    while (stop + 16 <= end && sameAsNext(stop - size, size)) stop += 16
    while (stop < end && load<T>(stop) === load<T>(at)) stop += size
    if (stop - at < 8 * size) {
      at += 8 * size
      continue
    }
    to = putVarint(putPacked<T>(from, at, table, bitWidth, to), ((stop - at) / size) * 2)
    store<u32>(to, codeAt<T>(at, table))
    to += (bitWidth + 7) >> 3
    from = at = stop
  }
  return putPacked<T>(from, end, table, bitWidth, to)
}

/**
 * Encodes `width`-byte items, or their 16-bit codes in `table` unless that is 0, and gives the end of the output. As in
 * Arrow's encoder, a repeat becomes a run where it fills a group of eight.
 */
export function encode(from: usize, count: usize, width: u32, table: usize, bitWidth: u32, to: usize): usize {
  if (width === 1) return encodeAs<u8>(from, count, table, bitWidth, to)
  if (width === 2) return encodeAs<u16>(from, count, table, bitWidth, to)
  return encodeAs<u32>(from, count, table, bitWidth, to)
}

/**
 * Folds repetition levels, a byte each, into runs of innermost lists that start at one level and have one size. Gives the
 * number of runs, whose levels replace the first of the input.
 */
export function foldLevels(from: usize, count: usize, innermost: u32, counts: usize, sizes: usize): usize {
  const end = from + count
  let runs: usize = 0
  let lastLevel: u32 = 0
  let lastSize: usize = 0
  for (let at = from; at < end;) {
    const start = at
    const level = <u32>load<u8>(at++)
    while (at < end && <u32>load<u8>(at) === innermost) at++
    if (level !== lastLevel || at - start !== lastSize) {
      lastLevel = level
      lastSize = at - start
      store<u8>(from + runs, level)
      store<u32>(counts + 4 * runs, 0)
      store<u32>(sizes + 4 * runs++, lastSize)
    }
    store<u32>(counts + 4 * runs - 4, load<u32>(counts + 4 * runs - 4) + 1)
  }
  return runs
}
