// From planes of luma and chroma to RGB, with libjpeg's roundings. Each function works up to 15 pixels past a line's end.

/** Three shuffles for each third of 16 RGB pixels: one that places the reds, one the greens and one the blues. */
const WEAVE = memory.data(9 * 16, 16)
for (let byte = 0; byte < 48; byte++) {
  for (let channel = 0; channel < 3; channel++)
    store<u8>(WEAVE + 48 * (byte >> 4) + 16 * channel + (byte & 15), byte % 3 == channel ? byte / 3 : 255)
}

/**
 * Doubles a line of `count` chroma samples by libjpeg's "fancy" triangle filter. `far` is the second nearest line, which is
 * `near` itself unless `isTall`. `sums` is room for `count + 16` numbers of 16 bits.
 */
export function widen(near: usize, far: usize, count: usize, isTall: bool, sums: usize, to: usize): void {
  const three = i16x8.splat(3)
  for (let at: usize = 0; at < count; at += 8)
    v128.store(sums + 2 * at, i16x8.add(i16x8.mul(v128.load8x8_u(near + at), three), v128.load8x8_u(far + at)), 2)
  store<u16>(sums, load<u16>(sums, 2))
  store<u16>(sums + 2 * count, load<u16>(sums + 2 * count), 2)
  const leftBias = i16x8.splat(isTall ? 8 : 4)
  const rightBias = i16x8.splat(isTall ? 7 : 8)
  for (let at: usize = 0; at < 2 * count; at += 16) {
    const own = i16x8.mul(v128.load(sums + at, 2), three)
    const left = i16x8.shr_u(i16x8.add(i16x8.add(own, v128.load(sums + at)), leftBias), 4)
    const right = i16x8.shr_u(i16x8.add(i16x8.add(own, v128.load(sums + at, 4)), rightBias), 4)
    v128.store(to + at, v128.or(left, i16x8.shl(right, 8)))
  }
}

// prettier-ignore
/** JFIF's factors, less whole numbers: of red and of blue in 15 bits, of green in 16. Then the middle of a chroma's range. */
const FACTORS = memory.data<i16>([13173, 13173, 25297, 25297, -22554, 18734, 128, 128])

function greenPart(pairs: v128, factors: v128): v128 {
  // Halving twice rounds as adding a half would.
  const twice = i32x4.shr_s(i32x4.dot_i16x8_s(pairs, factors), 15)
  return i32x4.sub(twice, i32x4.shr_s(twice, 1))
}

function greenOf(luma: v128, blue: v128, red: v128, factors: v128): v128 {
  const low = inline.always(greenPart(i16x8.shuffle(blue, red, 0, 8, 1, 9, 2, 10, 3, 11), factors))
  const high = inline.always(greenPart(i16x8.shuffle(blue, red, 4, 12, 5, 13, 6, 14, 7, 15), factors))
  return i16x8.add(i16x8.sub(luma, red), i16x8.narrow_i32x4_s(low, high))
}

function primaryOf(luma: v128, chroma: v128, factor: v128): v128 {
  return i16x8.add(i16x8.add(luma, chroma), i16x8.q15mulr_sat_s(chroma, factor))
}

function weave(reds: v128, greens: v128, blues: v128, masks: usize): v128 {
  const two = v128.or(v128.swizzle(reds, v128.load(masks)), v128.swizzle(greens, v128.load(masks, 16)))
  return v128.or(two, v128.swizzle(blues, v128.load(masks, 32)))
}

export function writeRgb(luma: usize, blue: usize, red: usize, width: usize, to: usize): void {
  const ofRed = v128.load32_splat(FACTORS)
  const ofBlue = v128.load32_splat(FACTORS, 4)
  const ofGreen = v128.load32_splat(FACTORS, 8)
  const middle = v128.load32_splat(FACTORS, 12)
  for (let at: usize = 0; at < width; at += 16, to += 48) {
    const y0 = v128.load8x8_u(luma + at)
    const y1 = v128.load8x8_u(luma + at, 8)
    const b0 = i16x8.sub(v128.load8x8_u(blue + at), middle)
    const b1 = i16x8.sub(v128.load8x8_u(blue + at, 8), middle)
    const r0 = i16x8.sub(v128.load8x8_u(red + at), middle)
    const r1 = i16x8.sub(v128.load8x8_u(red + at, 8), middle)
    const reds = i8x16.narrow_i16x8_u(inline.always(primaryOf(y0, r0, ofRed)), inline.always(primaryOf(y1, r1, ofRed)))
    const blues = i8x16.narrow_i16x8_u(
      inline.always(primaryOf(y0, b0, ofBlue)),
      inline.always(primaryOf(y1, b1, ofBlue)),
    )
    const greens = i8x16.narrow_i16x8_u(
      inline.always(greenOf(y0, b0, r0, ofGreen)),
      inline.always(greenOf(y1, b1, r1, ofGreen)),
    )
    v128.store(to, inline.always(weave(reds, greens, blues, WEAVE)))
    v128.store(to, inline.always(weave(reds, greens, blues, WEAVE + 48)), 16)
    v128.store(to, inline.always(weave(reds, greens, blues, WEAVE + 96)), 32)
  }
}
