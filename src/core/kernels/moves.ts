import { type Axis, stepCount, walk } from './axes.ts'

/** See assembly/gather.ts. */
export interface GatherKernels {
  shuffle(windows: number, pattern: number, table: number, entries: number, ...loop: number[]): void
  transpose(size: number, table: number, entries: number, ...matrix: number[]): void
}

/** How a kernel rearranges a tile: it does the inner loops, once for each step of `outer`. */
export interface Move {
  outer: Axis[]
  /** Where the first step starts, from the tile's origin in the source and the target. */
  from: number
  to: number
  pattern: Uint8Array
  /** How far from the bytes in hand one step may read. Infinity where it jumps about more than a cache holds. */
  reach: number
  run(kernels: GatherKernels, pattern: number, table: number, entries: number): void
}

const VECTOR = 16
const WINDOWS = 4
const BLOCK_SIDE = 8
const CACHED_BYTES = 2 ** 18
export const PATTERN_BYTES = WINDOWS * (VECTOR + 4)

export function chooseMove(axes: Axis[], size: number): Move {
  return transposeMove(axes, size) ?? shuffleMove(axes, size)
}

/** For a tile in which one long axis is contiguous in the source, and another in the target. */
function transposeMove(axes: Axis[], size: number): Move | null {
  const isLong = (axis: Axis): boolean => !axis.picks && axis.size >= BLOCK_SIDE
  const rows = axes.at(-1)
  const columns = axes.find((axis) => axis !== rows && Math.abs(axis.from) === size && isLong(axis))
  if (size > 4 || !rows || !isLong(rows) || !columns) return null
  const outer = axes.filter((axis) => axis !== rows && axis !== columns)
  // Reversed columns are read forwards and written backwards.
  const [first, toRow] = columns.from > 0 ? [0, columns.to] : [columns.size - 1, -columns.to]
  return {
    outer,
    from: first * columns.from,
    to: first * columns.to,
    pattern: new Uint8Array(0),
    reach: rows.size * Math.abs(rows.from) <= CACHED_BYTES ? VECTOR : Infinity,
    run: (kernels, _, table, entries) =>
      kernels.transpose(size, table, entries, rows.size, columns.size, rows.from, toRow),
  }
}

/** The masks and offsets of the windows that hold one vector's worth of elements, or null if it takes too many. */
function patternOf(axes: Axis[], size: number): { windows: number; bytes: Uint8Array } | null {
  const elements: { from: number; to: number }[] = []
  walk(axes, 0, 0, (from, to) => elements.push({ from, to }))
  // A mask byte of 255 selects zero.
  const bytes = new Uint8Array(PATTERN_BYTES).fill(255)
  const starts: number[] = []
  for (const { from, to } of elements.sort((a, b) => a.from - b.from)) {
    if (from + size > (starts.at(-1) ?? -Infinity) + VECTOR && starts.push(from) > WINDOWS) return null
    const window = starts.length - 1
    for (let byte = 0; byte < size; byte++) bytes[window * VECTOR + to + byte] = from - starts[window] + byte
  }
  new Int32Array(bytes.buffer, WINDOWS * VECTOR).set(starts)
  return { windows: starts.length, bytes }
}

/**
 * For any tile. A vector holds the innermost axes that fit, such as a pixel's channels, for as many steps of the next
 * axis as fit. That one scheme interleaves, de-interleaves, flips, picks, repeats and copies.
 */
function shuffleMove(axes: Axis[], size: number): Move {
  const [outer, inner] = [[...axes], [] as Axis[]]
  const patternWith = (axis: Axis): ReturnType<typeof patternOf> =>
    axis.size * axis.to <= VECTOR ? patternOf([axis, ...inner], size) : null
  while (outer.length > 0 && patternWith(outer.at(-1)!)) inner.unshift(outer.pop()!)

  const single: Axis = { size: 1, from: 0, to: size * stepCount(inner), picks: null }
  const loop = outer.at(-1)?.picks === null ? outer.pop()! : single
  let steps = Math.min(loop.size, Math.floor(VECTOR / loop.to))
  while (!patternWith({ ...loop, size: steps })) steps--
  const { windows, bytes } = patternWith({ ...loop, size: steps })!
  const vectors = Math.ceil(loop.size / steps)
  return {
    outer,
    from: 0,
    to: 0,
    pattern: bytes,
    reach: steps * Math.abs(loop.from) + VECTOR,
    run: (kernels, pattern, table, entries) =>
      kernels.shuffle(windows, pattern, table, entries, vectors, steps * loop.from, steps * loop.to),
  }
}
