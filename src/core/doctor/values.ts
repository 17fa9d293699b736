import { type DType, elementsOf, itemSize } from '../tensor/dtype.ts'
import { byteLengthOf, elementCount, type TensorRun } from '../tensor/tensor.ts'

/** A float is NaN or infinite when its exponent, which lies in its last 16 bits, is all ones. */
const EXPONENTS: Partial<Record<DType, number>> = {
  float16: 0x7c00,
  bfloat16: 0x7f80,
  float32: 0x7f80,
  float64: 0x7ff0,
}

/** The indices in the run of the rows that hold NaN or infinity. Null elements do not count. */
export function nonFiniteRows(run: TensorRun): number[] {
  const exponent = EXPONENTS[run.dtype]
  if (!exponent) return []
  const [halves, step, length] = [elementsOf('uint16', run.bytes), itemSize(run.dtype) / 2, elementCount(run.shape)]
  const rows: number[] = []
  for (let at = step - 1; at < halves.length; at += step) {
    if ((halves[at] & exponent) !== exponent) continue
    const element = Math.floor(at / step)
    if (run.valid?.[element] === 0) continue
    const row = Math.floor(element / length)
    rows.push(row)
    at = (row + 1) * length * step - 1
  }
  return rows
}

/** Whether a row of several elements holds one value throughout. */
export function isConstant(run: TensorRun, index: number): boolean {
  const [size, rowBytes, { bytes }] = [itemSize(run.dtype), byteLengthOf(run), run]
  const end = (index + 1) * rowBytes
  for (let at = index * rowBytes + size; at < end; at++) if (bytes[at] !== bytes[at - size]) return false
  return rowBytes > size
}
