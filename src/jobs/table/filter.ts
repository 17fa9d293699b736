import { DataType, type Field } from 'apache-arrow'
import { halfTable } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import type { ArrayData } from '../../formats/arrow/array.ts'
import { cellText } from '../../formats/arrow/cell-text.ts'
import { resolveRow } from '../../formats/arrow/row.ts'
import { childFields, dtypeOf, isText, RUN_END_ENCODED } from '../../formats/arrow/types.ts'
import type { RowFilter } from './query.ts'
import { perEntry, valueReader } from './values.ts'

type Comparable = number | bigint | string

/** As in SQL, a null passes no comparison. */
export function rowTest(filter: RowFilter, array: ArrayData, field: Field): (row: number) => boolean {
  const { operator, text } = filter
  if (operator === 'is null' || operator === 'is not null')
    return (row) => (resolveRow(array, row) === null) === (operator === 'is null')
  if (array.dictionary) return perEntry(array, false, (entries) => rowTest(filter, entries, field))

  const type = array.type.typeId === RUN_END_ENCODED ? childFields(array.type)[0].type : array.type
  const value = valueReader(array, field)
  const shown = isText(type) ? value : (row: number) => resolveRow(array, row) && cellText(array, row, field)
  const passing = <T>(read: (row: number) => unknown, test: (value: T) => boolean) => {
    return (row: number): boolean => {
      const cell = read(row)
      return cell !== null && test(cell as T)
    }
  }

  if (operator === 'contains') {
    const part = text.toLowerCase()
    return passing(shown, (cell: string) => cell.toLowerCase().includes(part))
  }
  if (dtypeOf(type) || DataType.isDecimal(type) || DataType.isDuration(type))
    return passing(value, comparison(operator, parseNumber(filter, type)))
  if (DataType.isDate(type) || DataType.isTime(type) || DataType.isTimestamp(type)) {
    // ISO 8601 orders as text, and comparing only what was typed makes "= 2024-03" mean that month.
    const plain = (time: string): string => time.replace('T', ' ').slice(0, text.trim().length)
    if (!/^\s*(\d{4}(-\d\d){0,2}|(\d{4}-\d\d-\d\d[T ])?\d\d(:\d\d){0,2}(\.\d+)?)\s*$/.test(text))
      throw new UserError(`${filter.field} holds times; type one as 2024-03-31 or 2024-03-31 17:45, with no zone`)
    const compare = comparison(operator, plain(text.trim()))
    return passing(shown, (cell: string) => compare(plain(cell)))
  }
  return passing(shown, comparison(operator, text))
}

/** Written with < and > alone, which compare a bigint, a number and a boolean by value. */
function comparison(operator: '=' | '≠' | '<' | '≤' | '>' | '≥', target: Comparable): (value: Comparable) => boolean {
  // oxlint-disable-next-line oxc/double-comparisons -- 1n === 1 is false
  const equals = Number.isNaN(target) ? Number.isNaN : (value: Comparable) => value <= target && value >= target
  return {
    '=': equals,
    '≠': (value: Comparable) => !equals(value),
    '<': (value: Comparable) => value < target,
    '≤': (value: Comparable) => value <= target,
    '>': (value: Comparable) => value > target,
    '≥': (value: Comparable) => value >= target,
  }[operator]
}

const WORDS = new Map([
  ['true', 1],
  ['false', 0],
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
])

/** Rounded as the column would store it, so that "= 0.1" finds the float32 that is shown as 0.1. */
function parseNumber({ field, text }: RowFilter, type: DataType): number | bigint {
  const typed = text.trim()
  const word = WORDS.get(typed.toLowerCase())
  if (word !== undefined) return word
  const number = Number(typed)
  if (typed === '' || Number.isNaN(number))
    throw new UserError(`${field} holds ${DataType.isBool(type) ? 'true or false' : 'numbers'}, not "${text}"`)
  const dtype = dtypeOf(type)
  if (dtype === 'float32') return Math.fround(number)
  if (dtype === 'float16') {
    const nearest = halfTable(dtype).reduce((a, b) => (Math.abs(b - number) < Math.abs(a - number) ? b : a))
    return Math.abs(nearest) === 65504 && Math.abs(number) > 65504 ? number : nearest
  }
  return dtype !== 'float64' && !Number.isSafeInteger(number) && /^-?\d+$/.test(typed) ? BigInt(typed) : number
}
