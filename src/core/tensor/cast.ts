import { bytesOf, type DType, DTYPES, elementsOf, halfTable, itemSize } from './dtype.ts'
import { UserError } from '../errors.ts'
import { bfloat16FromFloat32Bits, float16FromFloat32Bits } from './half.ts'

type Numbers = ArrayLike<number>
type Values = Numbers | BigInt64Array | BigUint64Array

/** As numpy's `astype`, except that a value which an integer type cannot hold is an error. Null elements are exempt. */
export function castBytes(bytes: Uint8Array, from: DType, to: DType, valid: Uint8Array | null): Uint8Array {
  if (from === to) return bytes
  const values = valuesOf(from, bytes)
  if (to === 'bool') return toBool(values)
  if (to === 'float64') return bytesOf(isBig(values) ? Float64Array.from(values, Number) : new Float64Array(values))
  if (DTYPES[to].kind !== 'float') return toInteger(values, to, valid)

  const singles = isBig(values) ? Float32Array.from(values, roundOnce) : new Float32Array(values)
  if (to === 'float32') return bytesOf(singles)
  const bits = new Uint32Array(singles.buffer)
  if (from === 'float64' && to === 'float16') markInexact(values as Numbers, singles, bits)
  const narrow = to === 'float16' ? float16FromFloat32Bits : bfloat16FromFloat32Bits
  const halves = new Uint16Array(bits.length)
  for (let index = 0; index < bits.length; index++) halves[index] = narrow(bits[index])
  return bytesOf(halves)
}

export function isBig(values: Values): values is BigInt64Array | BigUint64Array {
  return values instanceof BigInt64Array || values instanceof BigUint64Array
}

export function valuesOf(dtype: DType, bytes: Uint8Array): Values {
  if (dtype !== 'float16' && dtype !== 'bfloat16') return elementsOf(dtype, bytes)
  const [halves, table] = [elementsOf(dtype, bytes), new Uint32Array(halfTable(dtype).buffer)]
  const bits = new Uint32Array(halves.length)
  for (let index = 0; index < bits.length; index++) bits[index] = table[halves[index]]
  return new Float32Array(bits.buffer)
}

function toBool(values: Values): Uint8Array {
  const zero = isBig(values) ? 0n : 0
  const result = new Uint8Array(values.length)
  for (let index = 0; index < result.length; index++) result[index] = values[index] === zero ? 0 : 1
  return result
}

function toInteger(values: Values, to: DType, valid: Uint8Array | null): Uint8Array {
  const [width, signed] = [itemSize(to) * 8, DTYPES[to].kind === 'int']
  const [low, end] = signed ? [-(2 ** (width - 1)), 2 ** (width - 1)] : [0, 2 ** width]
  const bytes = new Uint8Array(values.length * itemSize(to))
  const result = elementsOf(to, bytes)
  const wide = isBig(result)
  for (let index = 0; index < values.length; index++) {
    if (valid?.[index] === 0) continue
    const value = values[index]
    const whole = typeof value === 'number' ? Math.trunc(value) : value
    if (!(whole >= low && whole < end)) {
      const reason = Number.isNaN(value)
        ? 'NaN has no integer value'
        : `${value} is out of range (${BigInt(low)} to ${BigInt(end) - 1n})`
      throw new UserError(`Cannot cast to ${to}: ${reason}`)
    }
    result[index] = wide ? BigInt(whole) : Number(whole)
  }
  return bytes
}

// Rounding twice, first to a wider float, can land on a tie that was not one. Setting the lowest bit of every inexact
// intermediate ("round to odd") prevents it.

function roundOnce(value: bigint): number {
  if (value < 2n ** 53n && value > -(2n ** 53n)) return Number(value)
  return Number(value % 2048n === 0n ? value : ((value >> 11n) | 1n) << 11n)
}

function markInexact(exact: Numbers, singles: Float32Array, bits: Uint32Array): void {
  for (let index = 0; index < bits.length; index++) {
    const error = Math.abs(singles[index]) - Math.abs(exact[index])
    if (error > 0) bits[index] = (bits[index] - 1) | 1
    else if (error < 0) bits[index] |= 1
  }
}
