import { bitWidthOf } from '../format.ts'
import { withHybrid } from '../kernel.ts'
import type { Runs } from './levels.ts'
import { lookUpWords } from './look-up.ts'

/** Each run is `counts` innermost lists of `sizes` entries. `levels` is the repetition level of each list's first. */
export interface FoldedRuns extends Runs {
  sizes: Int32Array
}

/** The kernel takes nine bytes an entry. */
const MOST_ENTRIES = 2 ** 26

/**
 * The pixels of a picture kept as nested lists change level at every entry or two, so plain runs would be as many as
 * the values. Folded, a line of pixels is one run. Null for levels that are long runs already.
 */
export function foldRepetitions(encoded: Uint8Array, max: number, entries: number): FoldedRuns | null {
  const bitWidth = bitWidthOf(max)
  if (max === 0 || encoded.length * 16 < entries * bitWidth || entries > MOST_ENTRIES) return null
  const levels = new Uint8Array(entries)
  const valid = Uint8Array.from({ length: max + 1 }, (_, level) => level)
  lookUpWords({ encoded, bitWidth }, valid, 1, 0, levels)
  return withHybrid([levels], 8 * entries, (kernel, heap, [from, counts]) => {
    const sizes = counts + 4 * entries
    const runs = kernel.foldLevels(from, entries, max, counts, sizes)
    const words = (at: number): Int32Array => new Int32Array(heap.slice(at, at + 4 * runs).buffer)
    return { levels: heap.slice(from, from + runs), counts: words(counts), sizes: words(sizes) }
  })
}
