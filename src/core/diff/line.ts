/** Values of A, and those of B that they became. */
export interface Points {
  x: number[]
  y: number[]
}

export interface Line {
  scale: number
  shift: number
}

/** Each narrows the scale to 0.618 of what it was, so these are enough for float64. */
const NARROWINGS = 64
const GOLDEN = (Math.sqrt(5) - 1) / 2
const MOST_DIGITS = 15

export function boundsOf(values: number[]): [low: number, high: number] {
  let low = Infinity
  let high = -Infinity
  for (const value of values) {
    if (value < low) low = value
    if (value > high) high = value
  }
  return [low, high]
}

/** The least and the greatest shift that a point asks for at this scale. */
function shiftsAt({ x, y }: Points, scale: number): [low: number, high: number] {
  let low = Infinity
  let high = -Infinity
  for (let at = 0; at < x.length; at++) {
    const shift = y[at] - scale * x[at]
    if (shift < low) low = shift
    if (shift > high) high = shift
  }
  return [low, high]
}

export function errorOf(points: Points, { scale, shift }: Line): number {
  const [low, high] = shiftsAt(points, scale)
  return Math.max(0, high - shift, shift - low)
}

function widthAt(points: Points, scale: number): number {
  const [low, high] = shiftsAt(points, scale)
  return high - low
}

export function centred(points: Points, scale: number): Line {
  const [low, high] = shiftsAt(points, scale)
  return { scale, shift: points.x.length > 0 ? (low + high) / 2 : 0 }
}

/**
 * The line whose largest error is least; null where A has one value. Rounding has a bound, so this closes in on the
 * true line much faster than least squares do.
 */
export function fitLine(points: Points): Line | null {
  const { x, y } = points
  const [least, most] = boundsOf(x)
  if (!(most > least)) return null
  const chord = (y[x.indexOf(most)] - y[x.indexOf(least)]) / (most - least)
  const doubt = widthAt(points, chord) / (most - least)
  let low = chord - doubt
  let high = chord + doubt
  for (let round = 0; round < NARROWINGS && high - low > Math.abs(chord) * Number.EPSILON; round++) {
    const step = GOLDEN * (high - low)
    if (widthAt(points, high - step) < widthAt(points, low + step)) high = low + step
    else low = high - step
  }
  return centred(points, (low + high) / 2)
}

const withDigits = (value: number, digits: number): number => Number(value.toPrecision(digits))

/** The line with the shortest numbers that misses no point by more than `limit`: no shift, if none is needed. */
export function shortestLine(points: Points, line: Line, limit: number): Line {
  for (let digits = 0; digits <= MOST_DIGITS; digits++) {
    const scales = digits === 0 ? [1] : [withDigits(line.scale, digits), 1 / withDigits(1 / line.scale, digits)]
    const fitting = scales.filter((scale) => widthAt(points, scale) <= 2 * limit)
    const unshifted = fitting.find((scale) => errorOf(points, { scale, shift: 0 }) <= limit)
    if (unshifted !== undefined) return { scale: unshifted, shift: 0 }
    if (fitting.length === 0) continue
    const { scale, shift } = centred(points, fitting[0])
    for (let own = 1; own <= MOST_DIGITS; own++) {
      const short = { scale, shift: withDigits(shift, own) }
      if (errorOf(points, short) <= limit) return short
    }
  }
  return line
}
