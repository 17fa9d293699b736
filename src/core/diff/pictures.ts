// The tensors that show one pair of rows.
import { figuresOf } from '../stats/moments.ts'
import { measureRun } from '../stats/measure.ts'
import { bytesOf, itemSize } from '../tensor/dtype.ts'
import { elementCount, layoutOf, type TensorRun } from '../tensor/tensor.ts'
import { subtract } from './errors.ts'

/** Gives each channel along `dim` the value of the one that is furthest from zero, with NaN as the furthest. */
function spreadWorst(values: Float32Array | Float64Array, shape: number[], dim: number): void {
  const inner = elementCount(shape.slice(dim + 1))
  const span = shape[dim] * inner
  for (let start = 0; start < values.length; start += span) {
    for (let first = start; first < start + inner; first++) {
      let worst = 0
      for (let at = first; at < start + span; at += inner)
        if (Math.abs(values[at]) > Math.abs(worst) || Number.isNaN(values[at])) worst = values[at]
      for (let at = first; at < start + span; at += inner) values[at] = worst
    }
  }
}

/** B less A. With `across`, any one channel along that dimension shows what differs in all of them. */
export function differenceOf(a: TensorRun, b: TensorRun, across: number | null): TensorRun {
  const fitsSingles = [a, b].every(({ dtype }) => dtype === 'float32' || itemSize(dtype) < 4)
  const values = new (fitsSingles ? Float32Array : Float64Array)(elementCount(a.shape))
  subtract(a, b, values)
  if (across !== null) spreadWorst(values, a.shape, across)
  const dtype = fitsSingles ? 'float32' : 'float64'
  return { ...layoutOf(a), dtype, kind: 'tensors', count: 1, bytes: bytesOf(values), valid: null }
}

/** Of the finite values; NaN where there is none. */
export function extremesOf(run: TensorRun): [min: number, max: number] {
  const { min, max } = figuresOf(measureRun(run, null, null).channels[0])
  return [min, max]
}
