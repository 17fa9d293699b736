import { type Axis, sourceStep } from './axes.ts'

/** A tile's source and result together stay in the processor's second-level cache. */
const TILE_BYTES = 2 ** 19
/** Copying a gap this long costs less than starting another copy. */
const GAP_BYTES = 256

/** Runs of `bytes` bytes, one at each step of `axes`. */
export interface Runs {
  axes: Axis[]
  bytes: number
}

/** A box of a copy that passes through WebAssembly's memory in one go. */
export interface Tile {
  /** Its extent along each axis of the copy. */
  sizes: number[]
  /** From the source into the input area; the first run starts `lowest` bytes (0 or less) from the tile's origin. */
  load: Runs & { lowest: number }
  /** From the input area into the output area. */
  axes: Axis[]
  /** From the output area into the result. */
  store: Runs
  inputBytes: number
  outputBytes: number
}

function planTile(whole: Axis[], sizes: number[], size: number): Tile {
  // An axis of extent 1 has no loop: its pick, if any, is part of the tile's origin.
  const axes = whole.map((axis, dim) => ({ ...axis, size: sizes[dim] })).filter((axis) => axis.size > 1)

  const store: Runs = { axes: [], bytes: size }
  let outputBytes = size
  for (const axis of axes.toReversed()) {
    if (axis.to === store.bytes) store.bytes *= axis.size
    else store.axes.unshift({ size: axis.size, from: outputBytes, to: axis.to, picks: null })
    axis.to = outputBytes
    outputBytes *= axis.size
  }

  const load = { axes: [] as Axis[], bytes: size, lowest: 0 }
  let inputBytes = size
  for (const axis of axes.toSorted((a, b) => Math.abs(a.from) - Math.abs(b.from))) {
    if (load.axes.length === 0 && Math.abs(axis.from) <= load.bytes + GAP_BYTES) {
      const steps = axis.picks?.map((pick) => pick * axis.from) ?? [0, sourceStep(axis, axis.size - 1)]
      const [lowest, highest] = [steps.reduce((a, b) => Math.min(a, b)), steps.reduce((a, b) => Math.max(a, b))]
      load.lowest += lowest
      inputBytes = load.bytes += highest - lowest
    } else {
      // Rows a power of two apart would compete for the same cache lines.
      if (inputBytes % 128 === 0) inputBytes += 16
      load.axes.unshift({ ...axis, to: inputBytes })
      Object.assign(axis, { from: inputBytes, picks: null })
      inputBytes *= axis.size
    }
  }
  return { sizes, load, axes, store, inputBytes, outputBytes }
}

/** Halves the box until it fits, each time where that leaves the longest runs in both the source and the result. */
export function chooseTile(axes: Axis[], size: number): Tile {
  let sizes = axes.map((axis) => axis.size)
  for (;;) {
    const tile = planTile(axes, sizes, size)
    if (tile.inputBytes + tile.outputBytes <= TILE_BYTES) return tile
    const runs = axes.map(({ from, to }, dim) => (sizes[dim] > 1 ? sizes[dim] * Math.min(Math.abs(from) || to, to) : 0))
    const dim = runs.indexOf(Math.max(...runs))
    // Every tile must have the same pattern, so picks come all at once or one at a time.
    sizes = sizes.with(dim, axes[dim].picks ? 1 : Math.ceil(sizes[dim] / 2))
  }
}

/** Visits each tile's origin. The last along an axis steps back to overlap its neighbour, so that all are alike. */
export function walkTiles(axes: Axis[], tile: Tile, start: number, visit: (from: number, to: number) => void): void {
  const descend = (dim: number, from: number, to: number): void => {
    if (dim === axes.length) return visit(from, to)
    const [axis, extent] = [axes[dim], tile.sizes[dim]]
    if (extent === axis.size) return descend(dim + 1, from, to)
    for (let next = 0; next < axis.size; next += extent) {
      const index = Math.min(next, axis.size - extent)
      descend(dim + 1, from + sourceStep(axis, index), to + index * axis.to)
    }
  }
  descend(0, start, 0)
}
