/**
 * What is known of some values, in a form that merges without losing digits. The mean is `origin + offset`, where
 * `origin` is one of the values: far from zero, the mean as one number would round away the deviation's last digits.
 */
export interface Moments {
  /** The finite values, which all but `nan` and `infinite` describe. */
  count: number
  origin: number
  offset: number
  /** The sum of squared distances from the mean. */
  squares: number
  min: number
  max: number
  nan: number
  infinite: number
}

/** The kernel keeps these as eight float64 in the order above. */
export const RECORD_LENGTH = 8

export function momentsAt(records: Float64Array, index: number): Moments {
  const at = index * RECORD_LENGTH
  return {
    count: records[at],
    origin: records[at + 1],
    offset: records[at + 2],
    squares: records[at + 3],
    min: records[at + 4],
    max: records[at + 5],
    nan: records[at + 6],
    infinite: records[at + 7],
  }
}

export const NO_VALUES = momentsAt(new Float64Array(RECORD_LENGTH), 0)

/** The pairwise update of Chan, Golub and LeVeque. */
export function mergeMoments(a: Moments, b: Moments): Moments {
  const nan = a.nan + b.nan
  const infinite = a.infinite + b.infinite
  if (a.count === 0 || b.count === 0) return { ...(a.count === 0 ? b : a), nan, infinite }
  const count = a.count + b.count
  const delta = b.origin - a.origin + (b.offset - a.offset)
  const step = delta * (b.count / count)
  return {
    count,
    origin: a.origin,
    offset: a.offset + step,
    squares: a.squares + b.squares + step * delta * a.count,
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
    nan,
    infinite,
  }
}

/** Each is NaN where there is no finite value, which JSON writes as null. */
export interface Figures {
  min: number
  max: number
  mean: number
  std: number
}

export function figuresOf({ count, origin, offset, squares, min, max }: Moments): Figures {
  if (count === 0) return { min: NaN, max: NaN, mean: NaN, std: NaN }
  return { min, max, mean: origin + offset, std: Math.sqrt(squares / count) }
}
