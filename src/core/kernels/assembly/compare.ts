// How two runs of floats differ. `core/diff/errors.ts` reads the record that is filled.
export const base: usize = __heap_base

const SUM = 0
const PEAK = 8
const UNMATCHED = 16
const IS_OVER = 24

let atol: f64 = 0
let rtol: f64 = 0
let allowance: f64 = 0
let epsilon: f64 = 0

export function setLimits(newAtol: f64, newRtol: f64, newAllowance: f64, newEpsilon: f64): void {
  atol = newAtol
  rtol = newRtol
  allowance = newAllowance
  epsilon = newEpsilon
}

export function same(a: usize, b: usize, length: usize): bool {
  let at: usize = 0
  for (; at + 32 <= length; at += 32) {
    const low = v128.xor(v128.load(a + at), v128.load(b + at))
    if (v128.any_true(v128.or(low, v128.xor(v128.load(a + at, 16), v128.load(b + at, 16))))) return false
  }
  for (; at < length; at++) if (load<u8>(a + at) != load<u8>(b + at)) return false
  return true
}

function addOneByOne<T>(a: usize, b: usize, from: usize, end: usize, record: usize): void {
  for (let at = from; at < end; at += sizeof<T>()) {
    const ours = f64(load<T>(a + at))
    const theirs = f64(load<T>(b + at))
    const error = abs(theirs - ours)
    if (error < Infinity) {
      store<f64>(record, load<f64>(record, SUM) + error, SUM)
      if (error > load<f64>(record, PEAK)) store<f64>(record, error, PEAK)
      if (error > atol + rtol * abs(ours) + max(allowance, epsilon * abs(ours))) store<f64>(record, 1, IS_OVER)
    } else if (ours != theirs && !(isNaN(ours) && isNaN(theirs))) {
      store<f64>(record, load<f64>(record, UNMATCHED) + 1, UNMATCHED)
    }
  }
}

function loadTwo<T>(from: usize): v128 {
  return sizeof<T>() == 4 ? f64x2.promote_low_f32x4(v128.load64_zero(from)) : v128.load(from)
}

function measure<T>(a: usize, b: usize, count: usize, record: usize): void {
  const absolute = f64x2.splat(atol)
  const relative = f64x2.splat(rtol)
  const least = f64x2.splat(allowance)
  const step = f64x2.splat(epsilon)
  const end = (count & ~1) * sizeof<T>()
  let sums = f64x2.splat(0)
  let peaks = sums
  let over = sums
  for (let at: usize = 0; at < end; at += 2 * sizeof<T>()) {
    const ours = loadTwo<T>(a + at)
    const errors = f64x2.abs(f64x2.sub(loadTwo<T>(b + at), ours))
    const sizes = f64x2.abs(ours)
    const limits = f64x2.add(f64x2.add(absolute, f64x2.mul(relative, sizes)), f64x2.pmax(least, f64x2.mul(step, sizes)))
    sums = f64x2.add(sums, errors)
    peaks = f64x2.pmax(peaks, errors)
    over = v128.or(over, f64x2.gt(errors, limits))
  }
  const sum = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1)
  // A NaN or an infinity anywhere has reached the sum.
  const isFinite = sum < Infinity
  store<f64>(record, isFinite ? sum : 0, SUM)
  store<f64>(record, isFinite ? max(f64x2.extract_lane(peaks, 0), f64x2.extract_lane(peaks, 1)) : 0, PEAK)
  store<f64>(record, 0, UNMATCHED)
  store<f64>(record, isFinite && v128.any_true(over) ? 1 : 0, IS_OVER)
  addOneByOne<T>(a, b, isFinite ? end : 0, count * sizeof<T>(), record)
}

export function measure32(a: usize, b: usize, count: usize, record: usize): void {
  measure<f32>(a, b, count, record)
}

export function measure64(a: usize, b: usize, count: usize, record: usize): void {
  measure<f64>(a, b, count, record)
}
