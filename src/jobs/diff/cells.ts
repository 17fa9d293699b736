import { DataType, DateUnit } from 'apache-arrow'
import { isFloat, type Tolerance } from '../../core/diff/tolerance.ts'
import { exactReader } from '../../core/tensor/dtype.ts'
import { type ArrayData, bitAt } from '../../formats/arrow/array.ts'
import { cellText, decimalText } from '../../formats/arrow/cell-text.ts'
import { integerOf, resolveRow, rowBytes, rowKey, rowSpan, signedInteger } from '../../formats/arrow/row.ts'
import { typeName } from '../../formats/arrow/type-name.ts'
import { childFields, dtypeOf, isText, layoutOf } from '../../formats/arrow/types.ts'

/** Equal, as the keys of a Map are, exactly where two cells hold the same value, in whatever width or unit. */
export type CellKey = number | bigint | string | boolean | null

const DAY_MS = 86_400_000n

function wholeKey(value: number | bigint): number | bigint {
  if (Number.isSafeInteger(Number(value))) return Number(value) + 0
  return typeof value === 'number' && !Number.isInteger(value) ? value : BigInt(value)
}

function scalarKey(array: ArrayData, row: number): CellKey {
  const { type } = array
  const bytes = rowBytes(array, row)
  const dtype = dtypeOf(type)
  if (dtype) return wholeKey(exactReader(dtype, bytes)(0))
  if (DataType.isInt(type)) return wholeKey(integerOf(type, bytes))
  if (DataType.isDecimal(type)) {
    const text = decimalText(signedInteger(bytes), type.scale).replace(/\.0*$|(?<=\.\d*[1-9])0+$/, '')
    return /^-?\d+$/.test(text) ? wholeKey(BigInt(text)) : `decimal ${text}`
  }
  if (DataType.isDate(type)) return `date ${signedInteger(bytes) * (type.unit === DateUnit.DAY ? DAY_MS : 1n)}`
  if (DataType.isTime(type) || DataType.isTimestamp(type) || DataType.isDuration(type))
    return `${type.typeId} ${signedInteger(bytes) * 1000n ** BigInt(3 - type.unit)} ns`
  return rowKey(array, row)
}

export function cellKey(column: ArrayData, index: number): CellKey {
  const cell = resolveRow(column, index)
  if (!cell) return null
  const [array, row] = cell
  const { kind } = layoutOf(array.type)
  if (kind === 'bool') return bitAt(array.values!, row)
  if (array.values) return scalarKey(array, row)
  if (kind === 'struct') {
    const names = childFields(array.type).map(({ name }) => JSON.stringify(name))
    return `{${array.children
      .map((child, at) => `${names[at]}=${cellKey(child, row)}`)
      .sort()
      .join()}}`
  }
  const [start, end] = rowSpan(array, row)
  return `[${Array.from({ length: end - start }, (_, slot) => cellKey(array.children[0], start + slot)).join()}]`
}

function holdsFloats({ type }: ArrayData): boolean {
  const dtype = dtypeOf(type)
  return dtype !== null && isFloat(dtype)
}

/** Where two flat arrays have one type and no nulls, a test that is true of cells with the same bytes. */
function bytesTest(a: ArrayData, b: ArrayData): ((rowA: number, rowB: number) => boolean) | null {
  const layout = layoutOf(a.type)
  const isFlat = layout.kind === 'fixed' || layout.kind === 'bytes'
  if (!isFlat || a.validity || b.validity || typeName(a.type) !== typeName(b.type)) return null
  const width = 'width' in layout ? layout.width : 0
  const startOf = ({ offsets }: ArrayData, row: number): number => (offsets ? offsets[row] : row * width)
  return (rowA, rowB) => {
    const ours = startOf(a, rowA)
    const theirs = startOf(b, rowB)
    const length = startOf(a, rowA + 1) - ours
    if (length !== startOf(b, rowB + 1) - theirs) return false
    for (let at = 0; at < length; at++) if (a.values![ours + at] !== b.values![theirs + at]) return false
    return true
  }
}

/** Ordinary floats must be the same, unless the user has chosen a tolerance. */
export function cellTest(a: ArrayData, b: ArrayData, tolerance: Tolerance): (rowA: number, rowB: number) => boolean {
  const isTolerant = tolerance.isChosen && holdsFloats(a) && holdsFloats(b)
  const haveSameBytes = bytesTest(a, b)
  return (rowA, rowB) => {
    if (haveSameBytes?.(rowA, rowB)) return true
    const ours = cellKey(a, rowA)
    const theirs = cellKey(b, rowB)
    if (Object.is(ours, theirs)) return true
    if (!isTolerant || ours === null || theirs === null) return false
    const error = Math.abs(Number(theirs) - Number(ours))
    return error < Infinity && error <= tolerance.atol + tolerance.rtol * Math.abs(Number(ours))
  }
}

/** The name of a cell's class: the one that its number stands for, or its own text. Undefined where it has none. */
export function className(column: ArrayData, index: number, classes: string[] | undefined): string | undefined {
  const cell = resolveRow(column, index)
  if (cell && isText(cell[0].type)) return cellText(...cell)
  const key = cellKey(column, index)
  return typeof key === 'number' ? classes?.[key] : undefined
}
