// The inverse DCT of Loeffler, Ligtenberg and Moschytz in 13-bit fixed point, rounded where libjpeg's "islow" rounds.

// prettier-ignore
/** Each pair weighs two inputs: 0 and 4, 2 and 6, and then 1 and 3, 5 and 7 for each odd term. */
const PAIRS = memory.data<i16>([
  8192, 8192, 8192, -8192, 10703, 4433, 4433, -10704,
  11363, 9633, 6437, 2260, 9633, -2259, -11362, -6436, 6437, -11362, 2261, 9633, 2260, -6436, 9633, -11363,
])
const WEIGHTS = memory.data(12 * 16, 16)
for (let pair = 0; pair < 12; pair++) v128.store(WEIGHTS + 16 * pair, v128.load32_splat(PAIRS + 4 * pair))

/** Eight rows of eight 32-bit sums. */
const SUMS = memory.data(8 * 32, 16)
const TURNED = memory.data(8 * 16, 16)

function low(a: v128, b: v128): v128 {
  return i16x8.shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
}

function high(a: v128, b: v128): v128 {
  return i16x8.shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
}

function weigh(pairs: v128, weights: usize): v128 {
  return i32x4.dot_i16x8_s(pairs, v128.load(WEIGHTS + 16 * weights))
}

function storeOutputs(even: v128, in13: v128, in57: v128, row: usize, to: usize, shift: i32): void {
  const odd = i32x4.add(inline.always(weigh(in13, 4 + 2 * row)), inline.always(weigh(in57, 5 + 2 * row)))
  v128.store(to + 32 * row, i32x4.shr_s(i32x4.add(even, odd), shift))
  v128.store(to + 32 * (7 - row), i32x4.shr_s(i32x4.sub(even, odd), shift))
}

function transformFourColumns(in04: v128, in26: v128, in13: v128, in57: v128, to: usize, bias: v128, shift: i32): void {
  const sum = i32x4.add(inline.always(weigh(in04, 0)), bias)
  const difference = i32x4.add(inline.always(weigh(in04, 1)), bias)
  const outer = inline.always(weigh(in26, 2))
  const inner = inline.always(weigh(in26, 3))
  inline.always(storeOutputs(i32x4.add(sum, outer), in13, in57, 0, to, shift))
  inline.always(storeOutputs(i32x4.add(difference, inner), in13, in57, 1, to, shift))
  inline.always(storeOutputs(i32x4.sub(difference, inner), in13, in57, 2, to, shift))
  inline.always(storeOutputs(i32x4.sub(sum, outer), in13, in57, 3, to, shift))
}

function sumsOf(row: usize): v128 {
  return i16x8.narrow_i32x4_s(v128.load(SUMS + 32 * row), v128.load(SUMS + 32 * row, 16))
}

function storeZipped(a: v128, b: v128, c: v128, d: v128, to: usize): void {
  v128.store(to, low(low(a, c), low(b, d)))
  v128.store(to, high(low(a, c), low(b, d)), 16)
  v128.store(to, low(high(a, c), high(b, d)), 32)
  v128.store(to, high(high(a, c), high(b, d)), 48)
}

/** Transforms the columns of `TURNED`, and puts them back as its rows. */
function transformAndTurn(level: i32, shift: i32): void {
  const bias = i32x4.splat((level << shift) + (1 << (shift - 1)))
  let a = v128.load(TURNED)
  let b = v128.load(TURNED, 16)
  let c = v128.load(TURNED, 32)
  let d = v128.load(TURNED, 48)
  let e = v128.load(TURNED, 64)
  let f = v128.load(TURNED, 80)
  let g = v128.load(TURNED, 96)
  let h = v128.load(TURNED, 112)
  inline.always(transformFourColumns(low(a, e), low(c, g), low(b, d), low(f, h), SUMS, bias, shift))
  inline.always(transformFourColumns(high(a, e), high(c, g), high(b, d), high(f, h), SUMS + 16, bias, shift))
  a = inline.always(sumsOf(0))
  b = inline.always(sumsOf(1))
  c = inline.always(sumsOf(2))
  d = inline.always(sumsOf(3))
  e = inline.always(sumsOf(4))
  f = inline.always(sumsOf(5))
  g = inline.always(sumsOf(6))
  h = inline.always(sumsOf(7))
  inline.always(storeZipped(low(a, e), low(b, f), low(c, g), low(d, h), TURNED))
  inline.always(storeZipped(high(a, e), high(b, f), high(c, g), high(d, h), TURNED + 64))
}

/** Writes the 8 × 8 samples of a block, and clears all of its coefficients but the first. */
export function writeSamples(block: usize, steps: usize, to: usize, stride: usize): void {
  const first = load<i16>(block)
  for (let at: usize = 0; at < 128; at += 16) {
    v128.store(TURNED + at, i16x8.mul(v128.load(block + at), v128.load(steps + at)))
    v128.store(block + at, i16x8.splat(0))
  }
  store<i16>(block, first)
  inline.always(transformAndTurn(0, 11))
  inline.always(transformAndTurn(128, 18))
  for (let at: usize = 0; at < 128; at += 32, to += 2 * stride) {
    const samples = i8x16.narrow_i16x8_u(v128.load(TURNED + at), v128.load(TURNED + at, 16))
    v128.store64_lane(to, samples, 0)
    v128.store64_lane(to + stride, samples, 1)
  }
}
