import { IntervalUnit, type TimeUnit } from 'apache-arrow'

const DAY_SECONDS = 86_400n
/** The Gregorian calendar repeats after 400 years. */
const CYCLE_DAYS = 146_097n

function floorDivide(value: bigint, divisor: bigint): [quotient: bigint, remainder: bigint] {
  const remainder = ((value % divisor) + divisor) % divisor
  return [(value - remainder) / divisor, remainder]
}

function pad(value: bigint | number, digits = 2): string {
  return String(value).padStart(digits, '0')
}

/** Whole seconds, and the fraction as text to follow them. */
function splitSeconds(count: bigint, unit: TimeUnit): [seconds: bigint, fraction: string] {
  const [seconds, rest] = floorDivide(count, 1000n ** BigInt(unit))
  return [seconds, rest === 0n ? '' : `.${pad(rest, 3 * unit)}`]
}

/** Of days since 1970, which may lie beyond the range of a JavaScript date. */
export function dateText(days: bigint): string {
  const [cycles, day] = floorDivide(days, CYCLE_DAYS)
  const date = new Date(Number(day * DAY_SECONDS) * 1000)
  const year = date.getUTCFullYear() + 400 * Number(cycles)
  return `${year < 0 ? '-' : ''}${pad(Math.abs(year), 4)}-${pad(date.getUTCMonth() + 1)}-${pad(date.getUTCDate())}`
}

export function millisecondDateText(milliseconds: bigint): string {
  return dateText(floorDivide(milliseconds, DAY_SECONDS * 1000n)[0])
}

export function timeText(count: bigint, unit: TimeUnit): string {
  if (count < 0n) return `-${timeText(-count, unit)}`
  const [seconds, fraction] = splitSeconds(count, unit)
  return `${pad(seconds / 3600n)}:${pad((seconds / 60n) % 60n)}:${pad(seconds % 60n)}${fraction}`
}

/** With a zone, the time on its clocks and their offset from UTC. A zone that is not known is shown as UTC. */
export function timestampText(count: bigint, unit: TimeUnit, zone: string | null | undefined): string {
  const [instant, fraction] = splitSeconds(count, unit)
  const offset = zone ? zoneOffset(zone, instant) : 0
  const [days, seconds] = floorDivide(instant + BigInt(offset), DAY_SECONDS)
  const suffix = `${offset < 0 ? '-' : '+'}${timeText(BigInt(Math.abs(offset)), 0).replace(/:00$/, '')}`
  return `${dateText(days)} ${timeText(seconds, 0)}${fraction}${zone ? suffix : ''}`
}

const OFFSET = /([+-])(\d\d):?(\d\d)(?::(\d\d))?$/
const LAST_DATE_SECONDS = 8.64e12
const zoneFormats = new Map<string, Intl.DateTimeFormat | null>([['UTC', null]])

/** In seconds. Arrow's zones are offsets such as "+05:30", or names of the tz database. */
function zoneOffset(zone: string, instant: bigint): number {
  const milliseconds = Math.max(-LAST_DATE_SECONDS, Math.min(LAST_DATE_SECONDS, Number(instant))) * 1000
  const match = OFFSET.exec(zone) ?? OFFSET.exec(zoneFormat(zone)?.format(milliseconds) ?? '')
  if (!match) return 0
  const [, sign, hours, minutes, seconds = '0'] = match
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))
}

function zoneFormat(timeZone: string): Intl.DateTimeFormat | null {
  if (!zoneFormats.has(timeZone)) {
    try {
      zoneFormats.set(timeZone, new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }))
    } catch {
      zoneFormats.set(timeZone, null)
    }
  }
  return zoneFormats.get(timeZone)!
}

/** Such as "1d 2h 3m 4.500s". */
export function durationText(count: bigint, unit: TimeUnit): string {
  if (count < 0n) return `-${durationText(-count, unit)}`
  const [seconds, fraction] = splitSeconds(count, unit)
  const parts = [
    `${seconds / DAY_SECONDS}d`,
    `${(seconds / 3600n) % 24n}h`,
    `${(seconds / 60n) % 60n}m`,
    `${seconds % 60n}${fraction}s`,
  ]
  return parts.filter((part) => !/^0[dhms]$/.test(part)).join(' ') || '0s'
}

/** An interval's months, days and time are independent, and each has its own sign. */
export function intervalText(cell: DataView, unit: IntervalUnit): string {
  const first = cell.getInt32(0, true)
  if (unit === IntervalUnit.YEAR_MONTH) return `${first}mo`
  const second = cell.getInt32(4, true)
  if (unit === IntervalUnit.DAY_TIME) return `${first}d, ${durationText(BigInt(second), 1)}`
  return `${first}mo, ${second}d, ${durationText(cell.getBigInt64(8, true), 3)}`
}
