// What the user typed in a filter, as a value of the column's own kind.
import { DataType, type Duration, type Timestamp } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import { halfTable } from '../../core/tensor/dtype.ts'
import { dtypeOf } from '../../formats/arrow/types.ts'
import type { RowFilter } from './query.ts'

const LISTED_NAMES = 8

const WORDS = new Map([
  ['true', 1],
  ['false', 0],
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
])

/** Rounded as the column would store it, so that "= 0.1" finds the float32 that is shown as 0.1. */
export function parseNumber({ field, text }: RowFilter, type: DataType): number | bigint {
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

/** The place of the typed name among `names`. Letter case counts only where it tells two of them apart. */
export function parseName({ field, text }: RowFilter, names: string[]): number {
  if (names.includes(text)) return names.indexOf(text)
  const fold = (name: string): string => String(name).trim().toLowerCase()
  const alike = names.filter((name) => fold(name) === fold(text))
  if (alike.length === 1) return names.indexOf(alike[0])
  const offered = alike.length > 0 ? alike : names
  const listed = offered.slice(0, LISTED_NAMES).join(', ') + (offered.length > LISTED_NAMES ? ', …' : '')
  throw new UserError(`${field} has no value "${text}". Type one of: ${listed}`)
}

/** A class by its number, by its name, or by both as the table shows them. */
export function parseClass(filter: RowFilter, classes: string[]): number {
  const typed = filter.text.trim()
  const number = /^-?\d+$/.test(typed) ? Number(typed) : NaN
  // -1 is "no label". A number that is no class's may be a class's name, such as a year.
  if (number < classes.length || (number >= 0 && !classes.includes(typed))) return number
  const shown = classes.findIndex((name, index) => typed === `${index} ${name}`)
  return shown >= 0 && !classes.includes(typed) ? shown : parseName(filter, classes)
}

const SECOND = 10n ** 9n
const NANOSECONDS: [spelling: RegExp, count: bigint][] = [
  [/^(d|days?)$/, 86_400n * SECOND],
  [/^(h|hrs?|hours?)$/, 3600n * SECOND],
  [/^(m|mins?|minutes?)$/, 60n * SECOND],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^ms$/, 10n ** 6n],
  [/^[uµμ]s$/, 1000n],
  [/^ns$/, 1n],
]

/** "1d 2h 3m 4.500s" as the table shows it, or "1 days 02:03:04" as pandas does. */
export function parseDuration({ field, text }: RowFilter): bigint {
  const spelled = text
    .trim()
    .toLowerCase()
    .replace(/(\d+):(\d\d):(\d\d(?:\.\d+)?)$/, '$1h $2m $3s')
  if (spelled === '0') return 0n
  const refusal = new UserError(`${field} holds durations; type one with its unit, such as 90s, 1h 30m or 250ms`)
  const part = /(\d+)(?:\.(\d+))?\s*(\p{L}+)[\s,]*/gu
  if (!/\d/.test(spelled) || !['', '-'].includes(spelled.replace(part, ''))) throw refusal
  let total = 0n
  for (const [, whole, fraction = '', unit] of spelled.matchAll(part)) {
    const count = NANOSECONDS.find(([spelling]) => spelling.test(unit))?.[1]
    if (!count) throw refusal
    total += (BigInt(whole + fraction) * count) / 10n ** BigInt(fraction.length)
  }
  return spelled.startsWith('-') ? -total : total
}

export function nanosecondsOf({ unit }: Duration | Timestamp): bigint {
  return SECOND / 1000n ** BigInt(unit)
}

const TIME = /^(\d{4}(-\d\d){0,2}|(\d{4}-\d\d-\d\d[T ])?([01]\d|2[0-3])(:[0-5]\d){0,2}(\.\d+)?)$/
const ZONED = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:\.(\d{1,9}))?\s*(?:Z|UTC|([+-]\d\d):?(\d\d))$/

/** Throws unless the text is the start of a date or a time, with no zone. */
export function checkTime({ field, text }: RowFilter): void {
  if (!TIME.test(text.trim()))
    throw new UserError(
      `${field} holds times; type one as 2024-03-31 or 2024-03-31 17:45. Only a column with a zone takes one, as 2024-03-31 17:45+02:00`,
    )
  const [date] = /^\d{4}-\d\d(-\d\d)?/.exec(text.trim()) ?? []
  // Date takes 31 February for a day in March.
  if (date && !new Date(date).toJSON()?.startsWith(date)) throw new UserError(`There is no date ${date}`)
}

/** The nanoseconds since 1970 that a time with a zone stands for, by as many digits as it has. Null without a zone. */
export function parseInstant(filter: RowFilter): { start: bigint; end: bigint } | null {
  const [, date, minute, second, fraction = '', hours = '+00', minutes = '00'] = ZONED.exec(filter.text.trim()) ?? []
  const milliseconds = Date.parse(`${date}T${minute}${second ?? ''}${hours}:${minutes}`)
  if (Number.isNaN(milliseconds)) return null
  checkTime({ ...filter, text: date })
  const start = BigInt(milliseconds) * 10n ** 6n + BigInt(fraction.padEnd(9, '0'))
  return { start, end: start + (second ? SECOND / 10n ** BigInt(fraction.length) : 60n * SECOND) }
}
