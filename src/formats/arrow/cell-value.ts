import { DataType, type Decimal, type Field, Type } from 'apache-arrow'
import { exactReader } from '../../core/tensor/dtype.ts'
import { type ArrayData, bitAt } from './array.ts'
import { cellText, decimalText } from './cell-text.ts'
import { integerOf, resolveRow, rowBytes, signedInteger } from './row.ts'
import { dtypeOf, isText } from './types.ts'

export type CellValue = number | bigint | string | boolean | null

const decoder = new TextDecoder('utf-8', { ignoreBOM: true })

/**
 * A scalar that orders as the cell does. Strings come whole; dates, times and durations as the count of their unit;
 * and what has no order of its own, such as a list, as its text.
 */
export function cellValue(column: ArrayData, index: number, field?: Field): CellValue {
  const cell = resolveRow(column, index)
  if (!cell) return null
  const [array, row] = cell
  const { type } = array
  const dtype = dtypeOf(type)
  if (dtype === 'bool') return bitAt(array.values!, row)
  if (dtype) return exactReader(dtype, rowBytes(array, row))(0)
  if (isText(type)) return decoder.decode(rowBytes(array, row))
  if (DataType.isInt(type)) return integerOf(type, rowBytes(array, row))
  if (DataType.isDecimal(type)) return decimalValue(signedInteger(rowBytes(array, row)), type)
  const isCount = [Type.Date, Type.Time, Type.Timestamp, Type.Duration].includes(type.typeId)
  return isCount ? signedInteger(rowBytes(array, row)) : cellText(column, index, field)
}

function decimalValue(unscaled: bigint, { scale }: Decimal): number | bigint {
  return scale === 0 ? unscaled : Number(decimalText(unscaled, scale))
}
