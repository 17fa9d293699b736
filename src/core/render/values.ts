import { type DType, elementsOf, halfTable } from '../tensor/dtype.ts'
import { applyPlan, type Elements, elementsFor } from '../recipe/apply.ts'
import { changesValues, type Plan } from '../recipe/plan.ts'
import type { Tensor } from '../tensor/tensor.ts'
import { makeView, type View } from '../tensor/view.ts'

/** Sets `out[i]` to the element at `base + offsets[i]`, or to NaN where that is null. 64-bit integers may round. */
export type ReadValues = (base: number, offsets: Int32Array, out: Float64Array) => void

/** The values that a plan shows, in logical order. */
export interface Values extends Elements {
  view: View
  read: ReadValues
}

/** Converted elements are kept, so that scrubbing a stride or panning does not convert the row each time. */
const converted = new WeakMap<Tensor, { key: string; elements: Elements }>()

export function valuesOf(tensor: Tensor, plan: Plan): Values {
  const computed = changesValues(plan)
  const key = JSON.stringify(computed ? plan.recipe : [plan.recipe.skipBytes, plan.recipe.asDtype])
  let entry = converted.get(tensor)
  if (entry?.key !== key) {
    const { bytes, valid } = computed
      ? applyPlan({ ...tensor, kind: 'tensors', count: 1 }, plan, 'logical')
      : elementsFor(tensor, plan)
    const aligned = elementsOf(plan.output.dtype, bytes)
    entry = {
      key,
      elements: { bytes: aligned.buffer === bytes.buffer ? bytes : new Uint8Array(aligned.buffer), valid },
    }
    converted.set(tensor, entry)
  }
  const view = computed ? makeView(plan.output.dtype, plan.logical.shape) : plan.logical
  const { bytes, valid } = entry.elements
  const read = reader(view.dtype, bytes)
  return { view, bytes, valid, read: valid ? withNulls(read, valid) : read }
}

function withNulls(read: ReadValues, valid: Uint8Array): ReadValues {
  return (base, offsets, out) => {
    read(base, offsets, out)
    for (let i = 0; i < offsets.length; i++) if (valid[base + offsets[i]] === 0) out[i] = NaN
  }
}

function reader(dtype: DType, bytes: Uint8Array): ReadValues {
  if (dtype === 'float16' || dtype === 'bfloat16') {
    const [bits, table] = [elementsOf(dtype, bytes), halfTable(dtype)]
    return (base, offsets, out) => {
      for (let i = 0; i < offsets.length; i++) out[i] = table[bits[base + offsets[i]]]
    }
  }
  if (dtype === 'int64' || dtype === 'uint64') {
    const [words, signed] = [elementsOf('int32', bytes), dtype === 'int64']
    return (base, offsets, out) => {
      for (let i = 0; i < offsets.length; i++) {
        const at = 2 * (base + offsets[i])
        out[i] = (signed ? words[at + 1] : words[at + 1] >>> 0) * 2 ** 32 + (words[at] >>> 0)
      }
    }
  }
  // A loop that has met more than four kinds of array slows down for all of them, so floats have their own.
  if (dtype === 'float32' || dtype === 'float64') {
    const floats = elementsOf(dtype, bytes)
    return (base, offsets, out) => {
      for (let i = 0; i < offsets.length; i++) out[i] = floats[base + offsets[i]]
    }
  }
  const integers = elementsOf(dtype, bytes)
  return (base, offsets, out) => {
    for (let i = 0; i < offsets.length; i++) out[i] = integers[base + offsets[i]]
  }
}

/** The typed no-data value as it is stored: -9999.9 is another number in float32. NaN, which equals nothing, if unset. */
export function storedNoData(dtype: DType, noData: number | null): number {
  if (noData === null) return NaN
  if (dtype !== 'float16' && dtype !== 'bfloat16') return dtype === 'float32' ? Math.fround(noData) : noData
  return halfTable(dtype).reduce((best, half) => (Math.abs(half - noData) < Math.abs(best - noData) ? half : best))
}
