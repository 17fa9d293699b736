import { UserError } from '../errors.ts'
import { parseNumber } from '../recipe/numbers.ts'
import { type DType, DTYPES } from '../tensor/dtype.ts'

/** As numpy's `allclose(b, a)`: `|b - a| <= atol + rtol * |a|`. It is for floats; integers are compared exactly. */
export interface Tolerance {
  atol: number
  rtol: number
  /** Whether the user gave either. Then floats of two dtypes can be close, and so can those of ordinary columns. */
  isChosen: boolean
}

export function toleranceOf({ atol, rtol }: { atol?: number; rtol?: number }): Tolerance {
  return { atol: atol ?? 1e-8, rtol: rtol ?? 1e-5, isChosen: atol !== undefined || rtol !== undefined }
}

export function parseTolerance(text: string): number {
  const value = parseNumber(text)
  if (value < 0) throw new UserError('A tolerance cannot be negative')
  return value
}

const EPSILONS: Partial<Record<DType, number>> = {
  float16: 2 ** -10,
  bfloat16: 2 ** -7,
  float32: 2 ** -23,
  float64: 2 ** -52,
}

/** The step from 1 to the next float; 0 for other types. */
export function epsilonOf(dtype: DType): number {
  return EPSILONS[dtype] ?? 0
}

export function isFloat(dtype: DType): boolean {
  return DTYPES[dtype].kind === 'float'
}

/** The size at which values from `low` to `high` are rounded on the way through a scale and shift. */
export function sizeOfRange(low: number, high: number): number {
  return Math.max(-low, high, high - low)
}

/** How far a value from `low` to `high` may be from its line and still pass. */
export function noiseOf(dtype: DType, low: number, high: number, { atol, rtol }: Tolerance): number {
  const size = sizeOfRange(low, high)
  return isFloat(dtype) ? atol + (rtol + epsilonOf(dtype)) * size : EPSILONS.float64! * 4 * size
}
