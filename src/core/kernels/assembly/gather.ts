// Both kernels repeat their work for each entry of a table: a source address and a target address, 32 bits each.
export const base: usize = __heap_base

function shuffleRows(
  windows: i32,
  pattern: usize,
  table: usize,
  entries: usize,
  vectors: i32,
  fromStep: usize,
  toStep: usize,
): void {
  const maskA = v128.load(pattern)
  const maskB = v128.load(pattern, 16)
  const maskC = v128.load(pattern, 32)
  const maskD = v128.load(pattern, 48)
  const a = load<usize>(pattern, 64)
  const b = load<usize>(pattern, 68)
  const c = load<usize>(pattern, 72)
  const d = load<usize>(pattern, 76)
  for (const end = table + entries * 8; table < end; table += 8) {
    let from = load<usize>(table)
    let to = load<usize>(table, 4)
    for (let left = vectors; left > 0; left--) {
      let vector = v128.swizzle(v128.load(from + a), maskA)
      if (windows > 1) vector = v128.or(vector, v128.swizzle(v128.load(from + b), maskB))
      if (windows > 2) vector = v128.or(vector, v128.swizzle(v128.load(from + c), maskC))
      if (windows > 3) vector = v128.or(vector, v128.swizzle(v128.load(from + d), maskD))
      v128.store(to, vector)
      from += fromStep
      to += toStep
    }
  }
}

/**
 * Builds each output vector from up to four 16-byte windows of the source. `pattern` holds four masks, then the four
 * windows' offsets. A store may spill past `toStep`, so the table must ascend through the target.
 */
export function shuffle(
  windows: i32,
  pattern: usize,
  table: usize,
  entries: usize,
  vectors: i32,
  fromStep: usize,
  toStep: usize,
): void {
  // One copy of the loop for each count, so that its tests are made by the compiler.
  if (windows == 1) inline.always(shuffleRows(1, pattern, table, entries, vectors, fromStep, toStep))
  else if (windows == 2) inline.always(shuffleRows(2, pattern, table, entries, vectors, fromStep, toStep))
  else if (windows == 3) inline.always(shuffleRows(3, pattern, table, entries, vectors, fromStep, toStep))
  else inline.always(shuffleRows(4, pattern, table, entries, vectors, fromStep, toStep))
}

/** Alternates the lanes of the low halves of two vectors. */
function zipLow<Lane>(a: v128, b: v128): v128 {
  if (sizeof<Lane>() == 1) return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
  else if (sizeof<Lane>() == 2) return i16x8.shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
  else return i32x4.shuffle(a, b, 0, 4, 1, 5)
}

function zipHigh<Lane>(a: v128, b: v128): v128 {
  if (sizeof<Lane>() == 1) return i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
  else if (sizeof<Lane>() == 2) return i16x8.shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
  else return i32x4.shuffle(a, b, 2, 6, 3, 7)
}

/** Zips four vectors together and stores the four results, or their eight halves for one-byte lanes, as rows. */
function storeZipped<Lane>(a: v128, b: v128, c: v128, d: v128, to: usize, row: usize): void {
  const lowAC = zipLow<Lane>(a, c)
  const lowBD = zipLow<Lane>(b, d)
  const highAC = zipHigh<Lane>(a, c)
  const highBD = zipHigh<Lane>(b, d)
  inline.always(storeRow<Lane>(zipLow<Lane>(lowAC, lowBD), to, 0, row))
  inline.always(storeRow<Lane>(zipHigh<Lane>(lowAC, lowBD), to, 1, row))
  inline.always(storeRow<Lane>(zipLow<Lane>(highAC, highBD), to, 2, row))
  inline.always(storeRow<Lane>(zipHigh<Lane>(highAC, highBD), to, 3, row))
}

function storeRow<Lane>(vector: v128, to: usize, index: usize, row: usize): void {
  if (sizeof<Lane>() == 1) {
    store<u64>(to + 2 * index * row, i64x2.extract_lane(vector, 0))
    store<u64>(to + (2 * index + 1) * row, i64x2.extract_lane(vector, 1))
  } else v128.store(to + index * row, vector)
}

/** Transposes 4 × 4 lanes of four bytes, or 8 × 8 smaller ones: zipping halves log2(n) times is a transpose. */
function transposeBlock<Lane>(from: usize, fromRow: usize, to: usize, toRow: usize): void {
  const a = v128.load(from)
  const b = v128.load(from + fromRow)
  const c = v128.load(from + 2 * fromRow)
  const d = v128.load(from + 3 * fromRow)
  if (sizeof<Lane>() == 4) {
    inline.always(storeZipped<Lane>(a, b, c, d, to, toRow))
  } else {
    const e = v128.load(from + 4 * fromRow)
    const f = v128.load(from + 5 * fromRow)
    const g = v128.load(from + 6 * fromRow)
    const h = v128.load(from + 7 * fromRow)
    inline.always(
      storeZipped<Lane>(zipLow<Lane>(a, e), zipLow<Lane>(b, f), zipLow<Lane>(c, g), zipLow<Lane>(d, h), to, toRow),
    )
    if (sizeof<Lane>() == 2) {
      to += 4 * toRow
      inline.always(
        storeZipped<Lane>(
          zipHigh<Lane>(a, e),
          zipHigh<Lane>(b, f),
          zipHigh<Lane>(c, g),
          zipHigh<Lane>(d, h),
          to,
          toRow,
        ),
      )
    }
  }
}

function transposeMatrix<Lane>(
  from: usize,
  to: usize,
  rows: usize,
  columns: usize,
  fromRow: usize,
  toRow: usize,
): void {
  const side: usize = sizeof<Lane>() == 4 ? 4 : 8
  // The last block of each direction steps back to overlap the one before.
  for (let x: usize = 0; x < columns; x += side) {
    const column = min(x, columns - side)
    for (let y: usize = 0; y < rows; y += side) {
      const row = min(y, rows - side)
      const source = from + row * fromRow + column * sizeof<Lane>()
      inline.always(transposeBlock<Lane>(source, fromRow, to + column * toRow + row * sizeof<Lane>(), toRow))
    }
  }
}

/** Transposes matrices of at least 8 × 8 elements of 1, 2 or 4 bytes. `fromRow` and `toRow` may be negative. */
export function transpose(
  size: i32,
  table: usize,
  entries: usize,
  rows: usize,
  columns: usize,
  fromRow: usize,
  toRow: usize,
): void {
  for (const end = table + entries * 8; table < end; table += 8) {
    const from = load<usize>(table)
    const to = load<usize>(table, 4)
    if (size == 1) transposeMatrix<u8>(from, to, rows, columns, fromRow, toRow)
    else if (size == 2) transposeMatrix<u16>(from, to, rows, columns, fromRow, toRow)
    else transposeMatrix<u32>(from, to, rows, columns, fromRow, toRow)
  }
}
