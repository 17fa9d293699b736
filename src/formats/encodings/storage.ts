import { DataType, type Field, Type } from 'apache-arrow'
import { type DType, DTYPES, elementsOf } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import { extensionName } from '../arrow/metadata.ts'
import { typeName } from '../arrow/type-name.ts'
import { dtypeOf, isText, layoutOf } from '../arrow/types.ts'

export const BFLOAT16 = 'lance.bfloat16'

/** The child of any kind of list, or null for another type. */
export function listItem({ type }: Field): Field | null {
  const { kind } = layoutOf(type)
  return (kind === 'list' && type.typeId !== Type.Map) || kind === 'fixedList' ? type.children[0] : null
}

/** The length that a fixed-size list or binary type gives every cell; null for other types. */
export function fixedLength(type: DataType): number | null {
  if (DataType.isFixedSizeList(type)) return type.listSize
  return DataType.isFixedSizeBinary(type) ? type.byteWidth : null
}

export function isBinary({ type }: Field): boolean {
  return DataType.isFixedSizeBinary(type) || (layoutOf(type).kind === 'bytes' && !isText(type))
}

export function elementDtype(field: Field): DType | null {
  const isBfloat16 =
    DataType.isFixedSizeBinary(field.type) && field.type.byteWidth === 2 && extensionName(field) === BFLOAT16
  return isBfloat16 ? 'bfloat16' : dtypeOf(field.type)
}

/** The dtype of a flat list of numbers, or null for another type. */
export function flatDtype(field: Field): DType | null {
  const item = listItem(field)
  return item && elementDtype(item)
}

/** Whether lists, or a struct's `data`, end in text, bytes, dates or times. */
export function holdsNoNumbers(field: Field): boolean {
  const data = childIndex(field, 'data')
  let item = listItem(data < 0 ? field : field.type.children[data])
  if (!item) return false
  while (listItem(item)) item = listItem(item)!
  const { type } = item
  return layoutOf(type).kind === 'bytes' || [Type.Date, Type.Time, Type.Timestamp, Type.Duration].includes(type.typeId)
}

export function isIntegerList(field: Field): boolean {
  const dtype = flatDtype(field)
  return dtype !== null && DTYPES[dtype].kind.endsWith('int')
}

/** The index of a struct's child, or -1. */
export function childIndex({ type }: Field, name: string): number {
  return DataType.isStruct(type) ? type.children.findIndex((child) => child.name === name) : -1
}

export function wrongStorage(field: Field, expected: string): UserError {
  return new UserError(`It is marked ${extensionName(field)} but stored as ${typeName(field.type)}, not as ${expected}`)
}

/** Where a row of a list or binary array starts in its child or bytes; the row ends where the next starts. */
export function startsOf(array: ArrayData): (row: number) => number {
  const [{ offsets }, length] = [array, fixedLength(array.type) ?? 0]
  return offsets ? (row) => offsets[row] : (row) => row * length
}

/** Reads integers as sizes, without BigInt. Null, negative and enormous ones come as NaN. */
export function sizeReader(array: ArrayData): (index: number) => number {
  const dtype = dtypeOf(array.type)!
  const wide = DTYPES[dtype].size === 8
  const words = elementsOf(wide ? 'uint32' : dtype, array.values!) as ArrayLike<number>
  return (index) => {
    const size = wide ? words[2 * index] + words[2 * index + 1] * 2 ** 32 : words[index]
    return size >= 0 && size <= Number.MAX_SAFE_INTEGER && isValid(array, index) ? size : NaN
  }
}
