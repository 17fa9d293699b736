import { identity } from '../../core/tensor/permutation.ts'
import { clamp } from '../common/clamp.ts'

const MAX_RUNS = 4

/** About `count` elements around the anchors: one run if they are close, as an interleaved pixel's are, else one each. */
export function cellsAround(anchors: number[], count: number, elements: number): number[] {
  const inside = anchors.map((anchor) => Math.min(anchor, elements - 1)).sort((a, b) => a - b)
  const [first, last] = [inside[0], inside.at(-1)!]
  const centres = last - first < count || elements <= count ? [(first + last) / 2] : inside.slice(0, MAX_RUNS)
  const length = Math.min(elements, Math.floor(count / centres.length))
  const cells = centres.flatMap((centre) => {
    const start = clamp(Math.round(centre - (length - 1) / 2), 0, elements - length)
    return identity(length).map((step) => start + step)
  })
  return [...new Set(cells)]
}
