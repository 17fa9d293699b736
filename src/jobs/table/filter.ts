import { DataType, type Field, Float64, type Timestamp } from 'apache-arrow'
import { range } from 'd3-array'
import { UserError } from '../../core/errors.ts'
import { type ArrayData, isValid } from '../../formats/arrow/array.ts'
import { cellText } from '../../formats/arrow/cell-text.ts'
import { resolveRow, rowSpan } from '../../formats/arrow/row.ts'
import { childFields, dtypeOf, isText, RUN_END_ENCODED } from '../../formats/arrow/types.ts'
import { classNames } from '../../formats/encodings/features.ts'
import type { RowFilter } from './query.ts'
import {
  checkTime,
  nanosecondsOf,
  parseClass,
  parseDuration,
  parseInstant,
  parseName,
  parseNumber,
} from './typed-values.ts'
import { orderedCategories, perEntry, valueReader } from './values.ts'

type Comparable = number | bigint | string

/** Compares what the table shows; `feature` names the classes. As in SQL, a null passes no comparison. */
export function rowTest(
  filter: RowFilter,
  array: ArrayData,
  field: Field,
  feature?: unknown,
): (row: number) => boolean {
  const { operator, text } = filter
  if (operator === 'is null' || operator === 'is not null')
    return (row) => (resolveRow(array, row) === null) === (operator === 'is null')
  const categories = operator !== 'contains' && '<≤>≥'.includes(operator) && orderedCategories(array, field)
  if (categories) return perEntry(array, false, () => comparison(operator, parseName(filter, categories)))
  if (array.dictionary) return perEntry(array, false, (entries) => rowTest(filter, entries, field, feature))

  const type = array.type.typeId === RUN_END_ENCODED ? childFields(array.type)[0].type : array.type
  const isList = DataType.isList(array.type) || DataType.isFixedSizeList(array.type)
  const value = valueReader(array, field)
  const shown = isText(type) ? value : (row: number) => resolveRow(array, row) && cellText(array, row, field, feature)
  const passing = <T>(read: (row: number) => unknown, test: (value: T) => boolean) => {
    return (row: number): boolean => {
      const cell = read(row)
      return cell !== null && test(cell as T)
    }
  }

  if (operator === 'contains') {
    const part = text.toLowerCase()
    const isInText = passing(shown, (cell: string) => cell.toLowerCase().includes(part))
    if (!isList) return isInText
    // The text of a long list ends before its last items.
    const isInItem = rowTest(filter, array.children[0], childFields(type)[0], feature)
    return (row) => isInText(row) || (isValid(array, row) && range(...rowSpan(array, row)).some(isInItem))
  }
  if (isList && classNames(feature))
    throw new UserError(`${filter.field} holds lists of classes; filter it with "contains"`)
  const classes = dtypeOf(type) && classNames(feature)
  if (classes) return passing(value, comparison(operator, parseClass(filter, classes)))
  if (DataType.isDuration(type)) {
    const compare = comparison(operator, parseDuration(filter))
    return passing(value, (count: bigint) => compare(count * nanosecondsOf(type)))
  }
  if (dtypeOf(type) || DataType.isDecimal(type)) return passing(value, comparison(operator, parseNumber(filter, type)))
  if (DataType.isDate(type) || DataType.isTime(type) || DataType.isTimestamp(type)) {
    const instant = DataType.isTimestamp(type) && type.timezone ? parseInstant(filter) : null
    if (instant) {
      const compare = comparison(operator, instant.start)
      return passing(value, (count: bigint) => {
        const time = count * nanosecondsOf(type as Timestamp)
        return compare(time >= instant.start && time < instant.end ? instant.start : time)
      })
    }
    // ISO 8601 orders as text, and comparing only what was typed makes "= 2024-03" mean that month.
    const plain = (time: string): string => time.replace('T', ' ').slice(0, text.trim().length)
    checkTime(filter)
    const compare = comparison(operator, plain(text.trim()))
    return passing(shown, (cell: string) => compare(plain(cell)))
  }
  return passing(shown, comparison(operator, text))
}

/** For a row's figure, which is NaN where the row has no value to give one. */
export function figureTest(filter: RowFilter): (figure: number) => boolean {
  const { operator, field } = filter
  if (operator === 'is null' || operator === 'is not null')
    return (figure) => Number.isNaN(figure) === (operator === 'is null')
  if (operator === 'contains') throw new UserError(`${field} holds numbers; compare it with one`)
  const target = Number(parseNumber(filter, new Float64()))
  const compare = comparison(operator, target)
  // The maximum of a float32 row that holds 0.7 is to equal 0.7.
  return (figure) => !Number.isNaN(figure) && compare(figure === Math.fround(target) ? target : figure)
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
