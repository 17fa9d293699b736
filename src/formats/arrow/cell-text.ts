import { DataType, DateUnit, type Field } from 'apache-arrow'
import { castBytes } from '../../core/tensor/cast.ts'
import { bytesOf, type DType, exactReader } from '../../core/tensor/dtype.ts'
import { exactText } from '../../core/render/exact.ts'
import { formatBytes, formatCount } from '../../core/text/format.ts'
import { childFeature, withClassName } from '../encodings/features.ts'
import { type ArrayData, bitAt } from './array.ts'
import { extensionName } from './metadata.ts'
import { integerOf, resolveRow, rowBytes, rowSpan, signedInteger } from './row.ts'
import { dateText, durationText, intervalText, millisecondDateText, timestampText, timeText } from './time-text.ts'
import { childFields, dtypeOf, isText } from './types.ts'

/** About how many characters of a cell are shown. A number or time is never cut. */
const ROOM = 240
const SHOWN_BYTES = 24
/** The most digits that a decimal can have. */
const DECIMAL_DIGITS = 76

const decoder = new TextDecoder('utf-8', { ignoreBOM: true })

/** A cell as the table shows it. `field` tells extension types from their storage, and `feature` names classes. */
export function cellText(array: ArrayData, row: number, field?: Field, feature?: unknown): string {
  return textOf(array, row, field, ROOM, false, feature)
}

function textOf(
  column: ArrayData,
  index: number,
  field: Field | undefined,
  room: number,
  nested: boolean,
  feature?: unknown,
): string {
  const cell = resolveRow(column, index)
  if (!cell) return 'null'
  const [array, row] = cell
  const { type, children } = array
  if (DataType.isBool(type)) return String(bitAt(array.values!, row))
  if (isText(type)) {
    const text = stringText(rowBytes(array, row), room)
    return nested ? JSON.stringify(text) : text
  }
  if (array.values)
    return extensionText(field, rowBytes(array, row)) ?? withClassName(scalarText(type, rowBytes(array, row)), feature)

  const fields = childFields(type)
  if (DataType.isStruct(type)) {
    const member = (at: number, left: number): string =>
      `${fields[at].name.slice(0, ROOM)}: ${textOf(children[at], row, fields[at], left, true, childFeature(feature, fields[at].name))}`
    return `{${joined(children.length, room, member)}}`
  }
  const [start, end] = rowSpan(array, row)
  if (DataType.isMap(type)) {
    const pair = childFields(fields[0].type)
    const entry = (at: number, left: number): string =>
      children[0].children.map((child, side) => textOf(child, start + at, pair[side], left, true)).join(': ')
    return `{${joined(end - start, room, entry)}}`
  }
  return `[${joined(end - start, room, (at, left) => textOf(children[0], start + at, fields[0], left, true, feature))}]`
}

/** As many items as there is room for, then how many are left. */
function joined(count: number, room: number, itemText: (index: number, room: number) => string): string {
  const items: string[] = []
  while (items.length < count && room > 0) {
    items.push(itemText(items.length, room - 2))
    room -= items.at(-1)!.length + 2
  }
  if (items.length < count) items.push(`… ${formatCount(count - items.length)} more`)
  return items.join(', ')
}

function stringText(bytes: Uint8Array, room: number): string {
  const most = Math.max(room, 16)
  // A character takes at most four bytes, so this holds more than can be shown unless it is the whole string.
  const text = decoder.decode(bytes.subarray(0, 4 * (most + 1)))
  return text.length <= most ? text : `${text.slice(0, most).replace(/\p{Surrogate}$/u, '')}…`
}

function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
}

function extensionText(field: Field | undefined, bytes: Uint8Array): string | null {
  const name = field && extensionName(field)
  if (name === 'arrow.uuid' && bytes.length === 16)
    return hex(bytes).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
  if (name === 'arrow.bool8' && bytes.length === 1) return String(bytes[0] !== 0)
  if (name === 'lance.bfloat16' && bytes.length === 2) return numberText('bfloat16', bytes)
  return null
}

function scalarText(type: DataType, bytes: Uint8Array): string {
  const dtype = dtypeOf(type)
  if (dtype) return numberText(dtype, bytes)
  if (DataType.isInt(type)) return String(integerOf(type, bytes))
  if (DataType.isDecimal(type)) return decimalText(signedInteger(bytes), type.scale)
  if (DataType.isDate(type)) return (type.unit === DateUnit.DAY ? dateText : millisecondDateText)(signedInteger(bytes))
  if (DataType.isTime(type)) return timeText(signedInteger(bytes), type.unit)
  if (DataType.isTimestamp(type)) return timestampText(signedInteger(bytes), type.unit, type.timezone)
  if (DataType.isDuration(type)) return durationText(signedInteger(bytes), type.unit)
  if (DataType.isInterval(type)) return intervalText(new DataView(bytes.buffer, bytes.byteOffset), type.unit)
  return binaryText(bytes)
}

/** The fewest digits that give back the stored value in its own type. */
function numberText(dtype: DType, bytes: Uint8Array): string {
  const value = exactReader(dtype, bytes)(0)
  const isHalf = dtype === 'float16' || dtype === 'bfloat16'
  if (!isHalf || !Number.isFinite(value) || Number.isSafeInteger(value)) return exactText(dtype, value)
  for (let digits = 1; ; digits++) {
    const short = Number(Number(value).toPrecision(digits))
    const stored = castBytes(bytesOf(Float64Array.of(short)), 'float64', dtype, null)
    if (exactReader(dtype, stored)(0) === value) return String(short)
  }
}

/** Older writers store strings as binary, so bytes that are plainly text show as text. */
function binaryText(bytes: Uint8Array): string {
  const text = stringText(bytes, ROOM)
  if (!/[^\P{C}\t\n\r]|\ufffd/u.test(text)) return `b${JSON.stringify(text)}`
  return `0x${hex(bytes.subarray(0, SHOWN_BYTES))}${bytes.length > SHOWN_BYTES ? `… (${formatBytes(bytes.length)})` : ''}`
}

export function decimalText(unscaled: bigint, scale: number): string {
  if (scale === 0) return String(unscaled)
  if (scale < 0 || scale > DECIMAL_DIGITS) return `${unscaled}e${-scale}`
  if (unscaled < 0n) return `-${decimalText(-unscaled, scale)}`
  const digits = String(unscaled).padStart(scale + 1, '0')
  return `${digits.slice(0, -scale)}.${digits.slice(-scale)}`
}
