import { float32BitsFromFloat16 } from './half.ts'

export const DTYPES = {
  bool: { size: 1, kind: 'bool' },
  int8: { size: 1, kind: 'int' },
  int16: { size: 2, kind: 'int' },
  int32: { size: 4, kind: 'int' },
  int64: { size: 8, kind: 'int' },
  uint8: { size: 1, kind: 'uint' },
  uint16: { size: 2, kind: 'uint' },
  uint32: { size: 4, kind: 'uint' },
  uint64: { size: 8, kind: 'uint' },
  float16: { size: 2, kind: 'float' },
  bfloat16: { size: 2, kind: 'float' },
  float32: { size: 4, kind: 'float' },
  float64: { size: 8, kind: 'float' },
} as const

export type DType = keyof typeof DTYPES
export type ItemSize = 1 | 2 | 4 | 8

export const DTYPE_NAMES = Object.keys(DTYPES) as DType[]

export function itemSize(dtype: DType): ItemSize {
  return DTYPES[dtype].size
}

const ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
} as const

export type ElementArray<T extends DType = DType> = (typeof ARRAYS)[T]['prototype']

/** The bytes as a typed array; the 16-bit floats come as raw bits. Copies only if the bytes are misaligned. */
export function elementsOf<T extends DType>(dtype: T, bytes: Uint8Array): ElementArray<T> {
  const size = itemSize(dtype)
  const aligned = bytes.byteOffset % size === 0 ? bytes : new Uint8Array(bytes)
  return new ARRAYS[dtype](aligned.buffer as ArrayBuffer, aligned.byteOffset, Math.floor(aligned.length / size))
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength)
}

const halfTables: { float16?: Float32Array; bfloat16?: Float32Array } = {}

/** The value of each of the 65,536 bit patterns of a 16-bit float. */
export function halfTable(dtype: 'float16' | 'bfloat16'): Float32Array {
  if (halfTables[dtype]) return halfTables[dtype]
  const table = new Float32Array(2 ** 16)
  const bits = new Uint32Array(table.buffer)
  for (let half = 0; half < bits.length; half++)
    bits[half] = dtype === 'float16' ? float32BitsFromFloat16(half) : half << 16
  return (halfTables[dtype] = table)
}

/** Reads elements exactly: 64-bit integers come as bigint. */
export function exactReader(dtype: DType, bytes: Uint8Array): (index: number) => number | bigint {
  if (dtype === 'float16' || dtype === 'bfloat16') {
    const [bits, table] = [elementsOf(dtype, bytes), halfTable(dtype)]
    return (index) => table[bits[index]]
  }
  const elements = elementsOf(dtype, bytes)
  return (index) => elements[index]
}

/** Reads elements for drawing and statistics, where 64-bit integers may round. */
export function numberReader(dtype: DType, bytes: Uint8Array): (index: number) => number {
  const read = exactReader(dtype, bytes)
  return dtype === 'int64' || dtype === 'uint64' ? (index) => Number(read(index)) : (read as (index: number) => number)
}

/** A copy with each element's bytes reversed. */
export function swapBytes(bytes: Uint8Array, size: number): Uint8Array {
  const swapped = new Uint8Array(bytes.length)
  for (let at = 0; at + size <= bytes.length; at += size) {
    for (let byte = 0; byte < size; byte++) swapped[at + byte] = bytes[at + size - 1 - byte]
  }
  return swapped
}
