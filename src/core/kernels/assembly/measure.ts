// Moments of rows and of channels, and a hash of each row. `core/stats/moments.ts` describes the record that is filled.
export const base: usize = __heap_base

const COUNT = 0
const ORIGIN = 8
const OFFSET = 16
const SQUARES = 24
const MIN = 32
const MAX = 40
const NAN = 48
const INFINITE = 56
const RECORD_BYTES = 64

function absorb(record: usize, count: f64, origin: f64, offset: f64, squares: f64, min: f64, max: f64): void {
  const before = load<f64>(record, COUNT)
  if (before == 0) store<f64>(record, origin, ORIGIN)
  const delta = origin - load<f64>(record, ORIGIN) + (offset - load<f64>(record, OFFSET))
  const step = delta * (count / (before + count))
  store<f64>(record, before + count, COUNT)
  store<f64>(record, load<f64>(record, OFFSET) + step, OFFSET)
  store<f64>(record, load<f64>(record, SQUARES) + squares + step * delta * before, SQUARES)
  if (before == 0 || min < load<f64>(record, MIN)) store<f64>(record, min, MIN)
  if (before == 0 || max > load<f64>(record, MAX)) store<f64>(record, max, MAX)
}

/** `sum` and `squares` are of the values less `origin`, which is one of them, so that few digits cancel. */
function addSums(
  channel: usize,
  row: usize,
  count: f64,
  origin: f64,
  sum: f64,
  squares: f64,
  min: f64,
  max: f64,
): void {
  const offset = sum / count
  const central = Math.max(0, squares - sum * offset)
  absorb(channel, count, origin, offset, central, min, max)
  absorb(row, count, origin, offset, central, min, max)
}

function addOneByOne<T>(from: usize, end: usize, step: usize, channel: usize, row: usize): void {
  let count: f64 = 0
  let origin: f64 = 0
  let sum: f64 = 0
  let squares: f64 = 0
  let min: f64 = Infinity
  let max: f64 = -Infinity
  for (; from < end; from += step) {
    const value = <f64>load<T>(from)
    if (value - value != 0) {
      const field: usize = value == value ? INFINITE : NAN
      store<f64>(channel + field, load<f64>(channel + field) + 1)
      store<f64>(row + field, load<f64>(row + field) + 1)
      continue
    }
    if (count == 0) origin = value
    count += 1
    sum += value - origin
    squares += (value - origin) * (value - origin)
    if (value < min) min = value
    if (value > max) max = value
  }
  if (count > 0) addSums(channel, row, count, origin, sum, squares, min, max)
}

const lanes = memory.data(96, 16)

/** Sums four neighbouring float32 values at each step, into `lanes`. */
function sumLanes(from: usize, end: usize, step: usize): void {
  let min = v128.load(from)
  let max = min
  const lowOrigin = f64x2.promote_low_f32x4(min)
  const highOrigin = f64x2.promote_low_f32x4(v128.load64_zero(from, 8))
  let lowSum = f64x2.splat(0)
  let highSum = lowSum
  let lowSquares = lowSum
  let highSquares = lowSum
  for (; from < end; from += step) {
    const values = v128.load(from)
    min = f32x4.pmin(min, values)
    max = f32x4.pmax(max, values)
    const low = f64x2.sub(f64x2.promote_low_f32x4(v128.load64_zero(from)), lowOrigin)
    const high = f64x2.sub(f64x2.promote_low_f32x4(v128.load64_zero(from, 8)), highOrigin)
    lowSum = f64x2.add(lowSum, low)
    highSum = f64x2.add(highSum, high)
    lowSquares = f64x2.add(lowSquares, f64x2.mul(low, low))
    highSquares = f64x2.add(highSquares, f64x2.mul(high, high))
  }
  v128.store(lanes, lowSum)
  v128.store(lanes, highSum, 16)
  v128.store(lanes, lowSquares, 32)
  v128.store(lanes, highSquares, 48)
  v128.store(lanes, min, 64)
  v128.store(lanes, max, 80)
}

/** 16-bit lanes hold the sum of this many bytes. */
const MOST_BYTE_STEPS = 257
/** For each of up to four channels, as 32 bits each: the sum, the sum of squares, the least and the greatest. */
const byteTotals = memory.data(4 * 16, 16)
const byteLanes = memory.data(128, 16)

/** Sums sixteen neighbouring bytes at each step, into `byteLanes`: the even and the odd ones, and their squares in fours. */
function sumByteLanes(from: usize, end: usize, step: usize): void {
  const lowBytes = i16x8.splat(0xff)
  let min = v128.load(from)
  let max = min
  let evenSums = i16x8.splat(0)
  let oddSums = evenSums
  // Two squares are added as one 32-bit number, which may wrap. The upper ones, kept apart too, then give the lower.
  let evenPairs = evenSums
  let oddPairs = evenSums
  let evenUppers = evenSums
  let oddUppers = evenSums
  for (; from < end; from += step) {
    const values = v128.load(from)
    min = i8x16.min_u(min, values)
    max = i8x16.max_u(max, values)
    let even = v128.and(values, lowBytes)
    let odd = i16x8.shr_u(values, 8)
    evenSums = i16x8.add(evenSums, even)
    oddSums = i16x8.add(oddSums, odd)
    even = i16x8.mul(even, even)
    odd = i16x8.mul(odd, odd)
    evenPairs = i32x4.add(evenPairs, even)
    oddPairs = i32x4.add(oddPairs, odd)
    evenUppers = i32x4.add(evenUppers, i32x4.shr_u(even, 16))
    oddUppers = i32x4.add(oddUppers, i32x4.shr_u(odd, 16))
  }
  v128.store(byteLanes, min)
  v128.store(byteLanes, max, 16)
  v128.store(byteLanes, evenSums, 32)
  v128.store(byteLanes, oddSums, 48)
  v128.store(byteLanes, i32x4.sub(evenPairs, i32x4.shl(evenUppers, 16)), 64)
  v128.store(byteLanes, i32x4.sub(oddPairs, i32x4.shl(oddUppers, 16)), 80)
  v128.store(byteLanes, evenUppers, 96)
  v128.store(byteLanes, oddUppers, 112)
}

function addToTotals(totals: usize, sum: u32, squares: u32, least: u32, greatest: u32): void {
  store<u32>(totals, load<u32>(totals) + sum)
  store<u32>(totals, load<u32>(totals, 4) + squares, 4)
  store<u32>(totals, min(load<u32>(totals, 8), least), 8)
  store<u32>(totals, max(load<u32>(totals, 12), greatest), 12)
}

/** As `addStretch`, in whole numbers, for at most 2¹⁶ bytes and four channels. */
function addBytes(from: usize, count: u32, first: u32, period: u32, channels: usize, row: usize): void {
  for (let own: u32 = 0; own < period; own++) v128.store(byteTotals + 16 * own, i32x4(0, 0, 255, 0))
  const width: u32 = period == 3 ? 48 : 16
  const end = from + count
  for (let steps = count / width; steps > 0;) {
    const taken = min<u32>(steps, MOST_BYTE_STEPS)
    for (let group: u32 = 0, own: u32 = 0; group < width; group += 16) {
      sumByteLanes(from + group, from + taken * width, width)
      for (let lane: u32 = 0; lane < 16; lane++, own = own + 1 == period ? 0 : own + 1) {
        const sum = load<u16>(byteLanes + 16 * (lane & 1) + (lane & ~1), 32)
        const squares = load<u32>(byteLanes + 16 * (lane & 3) + (lane & ~3), 64)
        const at = byteLanes + lane
        inline.always(addToTotals(byteTotals + 16 * own, sum, squares, load<u8>(at), load<u8>(at, 16)))
      }
    }
    from += taken * width
    steps -= taken
  }
  for (let own: u32 = 0; own < min(period, count); own++) {
    const totals = byteTotals + 16 * own
    for (let at = from + own; at < end; at += period) {
      const value = <u32>load<u8>(at)
      inline.always(addToTotals(totals, value, value * value, value, value))
    }
    const values = <f64>((count - own + period - 1) / period)
    const least = <f64>load<u32>(totals, 8)
    const sum = <f64>load<u32>(totals) - values * least
    const squares = <f64>load<u32>(totals, 4) - least * (2 * sum + values * least)
    addSums(
      channels + ((first + own) % period) * RECORD_BYTES,
      row,
      values,
      least,
      sum,
      squares,
      least,
      load<u32>(totals, 12),
    )
  }
}

/** Adds `count` values that belong in turn to `period` channels, beginning with channel `first`. */
function addStretch<T>(from: usize, count: i32, first: i32, period: i32, channels: usize, row: usize): void {
  const size = <i32>sizeof<T>()
  if (size == 1) return addBytes(from, count, first, period, channels, row)
  const width = period % 4 == 0 ? period : period % 2 == 0 ? 2 * period : 4 * period
  const steps = count / width
  if (size == 4 && steps >= 4) {
    const step = width * 4
    const end = from + steps * step
    for (let group = 0; group < width; group += 4) {
      sumLanes(from + group * 4, end, step)
      for (let lane = 0; lane < 4; lane++) {
        const start = from + (group + lane) * 4
        const channel = channels + ((first + group + lane) % period) * RECORD_BYTES
        const sum = load<f64>(lanes + lane * 8)
        // Only NaN or infinity among the values can spoil a float64 sum of them.
        if (sum - sum != 0) addOneByOne<T>(start, end, step, channel, row)
        else {
          const min = load<f32>(lanes + lane * 4, 64)
          const max = load<f32>(lanes + lane * 4, 80)
          addSums(channel, row, steps, load<f32>(start), sum, load<f64>(lanes + lane * 8, 32), min, max)
        }
      }
    }
    from = end
    count -= steps * width
  }
  for (let lane = 0; lane < min(period, count); lane++) {
    const channel = channels + ((first + lane) % period) * RECORD_BYTES
    addOneByOne<T>(from + lane * size, from + count * size, period * size, channel, row)
  }
}

function addRows<T>(
  from: usize,
  rows: i32,
  start: u32,
  end: u32,
  inner: u32,
  count: u32,
  channels: usize,
  row: usize,
): void {
  for (; rows > 0; rows--, row += RECORD_BYTES) {
    for (let at = start; at < end;) {
      const channel = (at / inner) % count
      const length = inner == 1 ? end - at : min(end - at, inner - (at % inner))
      if (inner == 1) addStretch<T>(from, length, channel, count, channels, row)
      else addStretch<T>(from, length, 0, 1, channels + channel * RECORD_BYTES, row)
      from += length * sizeof<T>()
      at += length
    }
  }
}

/** Adds elements `start` to `end` of each row, as bytes or as floats of `size` bytes. `count` channels take turns of `inner` elements. */
export function measure(
  size: i32,
  from: usize,
  rows: i32,
  start: u32,
  end: u32,
  inner: u32,
  count: u32,
  channels: usize,
  records: usize,
): void {
  if (size == 1) addRows<u8>(from, rows, start, end, inner, count, channels, records)
  else if (size == 4) addRows<f32>(from, rows, start, end, inner, count, channels, records)
  else addRows<f64>(from, rows, start, end, inner, count, channels, records)
}

// Each of these turns `count` elements into floats, and may read and write up to three too many.

export function uint8(from: usize, to: usize, count: i32): void {
  for (; count > 0; count -= 4, from += 4, to += 16) {
    const values = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(from)))
    v128.store(to, f32x4.convert_i32x4_s(values))
  }
}

export function int16(from: usize, to: usize, count: i32): void {
  for (; count > 0; count -= 4, from += 8, to += 16) v128.store(to, f32x4.convert_i32x4_s(v128.load16x4_s(from)))
}

export function uint16(from: usize, to: usize, count: i32): void {
  for (; count > 0; count -= 4, from += 8, to += 16) v128.store(to, f32x4.convert_i32x4_s(v128.load16x4_u(from)))
}

export function bfloat16(from: usize, to: usize, count: i32): void {
  for (; count > 0; count -= 4, from += 8, to += 16) v128.store(to, i32x4.shl(v128.load16x4_u(from), 16))
}

/** `table` holds the float32 of each bit pattern. */
export function float16(from: usize, to: usize, count: i32, table: usize): void {
  for (; count > 0; count--, from += 2, to += 4) store<u32>(to, load<u32>(table + ((<usize>load<u16>(from)) << 2)))
}

function widen<From, To>(from: usize, to: usize, count: i32): void {
  for (; count > 0; count--, from += sizeof<From>(), to += sizeof<To>()) store<To>(to, <To>load<From>(from))
}

export function int8(from: usize, to: usize, count: i32): void {
  widen<i8, f32>(from, to, count)
}

export function int32(from: usize, to: usize, count: i32): void {
  widen<i32, f64>(from, to, count)
}

export function uint32(from: usize, to: usize, count: i32): void {
  widen<u32, f64>(from, to, count)
}

export function int64(from: usize, to: usize, count: i32): void {
  widen<i64, f64>(from, to, count)
}

export function uint64(from: usize, to: usize, count: i32): void {
  widen<u64, f64>(from, to, count)
}

/** 2⁶⁴ over the golden ratio: odd, with well-mixed bits. */
const MIXER: u64 = 0x9e3779b97f4a7c15

/** The shift carries a change in the top bits, such as a float's sign, down to where the next product spreads it. */
function mix(state: u64, word: u64): u64 {
  const product = (state ^ word) * MIXER
  return (product ^ (product >> 29)) * MIXER
}

/** Mixes `length` bytes of each row into its 64 bits at `hashes`. */
export function hash(from: usize, rows: i32, length: usize, hashes: usize): void {
  for (; rows > 0; rows--, hashes += 8) {
    const end = from + length
    let a = load<u64>(hashes)
    let b: u64 = 1
    let c: u64 = 2
    let d: u64 = 3
    for (; from + 32 <= end; from += 32) {
      a = mix(a, load<u64>(from))
      b = mix(b, load<u64>(from, 8))
      c = mix(c, load<u64>(from, 16))
      d = mix(d, load<u64>(from, 24))
    }
    for (; from + 8 <= end; from += 8) a = mix(a, load<u64>(from))
    for (; from < end; from++) a = mix(a, load<u8>(from))
    store<u64>(hashes, mix(mix(mix(mix(a, 0), b), c), d))
  }
}
