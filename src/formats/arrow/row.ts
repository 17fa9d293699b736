import type { Int, Union } from 'apache-arrow'
import { type ArrayData, bitAt, isValid } from './array.ts'
import { layoutOf } from './types.ts'

/** The array and row that hold a cell's value, past any dictionary, union and run-end encoding; null for a null. */
export function resolveRow(array: ArrayData, row: number): [array: ArrayData, row: number] | null {
  if (!isValid(array, row)) return null
  const layout = layoutOf(array.type)
  switch (layout.kind) {
    case 'null':
      return null
    case 'dictionary':
      return resolveRow(array.dictionary!, indexAt(array.values!, layout.width, row))
    case 'runEnd':
      return resolveRow(array.children[0], row)
    case 'sparseUnion':
    case 'denseUnion': {
      const child = array.children[(array.type as Union).typeIdToChildIndex[array.typeIds![row]]]
      return resolveRow(child, array.offsets?.[row] ?? row)
    }
    default:
      return [array, row]
  }
}

/** A little-endian dictionary index. Read as unsigned, a negative one is merely too large. */
export function indexAt(values: Uint8Array, width: number, row: number): number {
  let index = 0
  for (let at = (row + 1) * width - 1; at >= row * width; at--) index = index * 256 + values[at]
  return index
}

/** Where a row lies: in `values` for a fixed-width, string or binary type, and in the child for a list. */
export function rowSpan(array: ArrayData, row: number): [start: number, end: number] {
  if (array.offsets) return [array.offsets[row], array.offsets[row + 1]]
  const layout = layoutOf(array.type)
  const size = 'width' in layout ? layout.width : 'size' in layout ? layout.size : 1
  return [row * size, (row + 1) * size]
}

export function rowBytes(array: ArrayData, row: number): Uint8Array {
  return array.values!.subarray(...rowSpan(array, row))
}

// This decoder gives each of the 256 bytes a character of its own.
const byteDecoder = new TextDecoder('latin1')

/** Text that is equal for two rows of one type exactly when they hold the same bits. */
export function rowKey(column: ArrayData, index: number): string {
  const cell = resolveRow(column, index)
  const tag = column.typeIds?.[index] ?? ''
  if (!cell) return `${tag}-`
  const [array, row] = cell
  const { kind } = layoutOf(array.type)
  if (kind === 'bool') return `${tag}${bitAt(array.values!, row)}`
  if (kind === 'struct') return `${tag}{${array.children.map((child) => rowKey(child, row)).join()}}`
  const [start, end] = rowSpan(array, row)
  if (array.values) return `${tag}:${end - start}:${byteDecoder.decode(rowBytes(array, row))}`
  return `${tag}[${Array.from({ length: end - start }, (_, slot) => rowKey(array.children[0], start + slot)).join()}]`
}

/** Of any width. */
export function integerOf({ isSigned, bitWidth }: Int, bytes: Uint8Array): bigint {
  return isSigned ? signedInteger(bytes) : BigInt.asUintN(bitWidth, signedInteger(bytes))
}

/** Little-endian two's complement, of any width. */
export function signedInteger(bytes: Uint8Array): bigint {
  const unsigned = bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n)
  return BigInt.asIntN(bytes.length * 8, unsigned)
}
