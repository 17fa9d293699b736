import type { Recipe } from '../../recipe/recipe.ts'
import { euclideanLength, hasUnitLength, isTwoValued, type RowFigures } from '../../stats/row-figures.ts'
import { formatFigure } from '../../stats/statistics.ts'
import { type DType, DTYPES } from '../../tensor/dtype.ts'
import type { Finding } from '../finding.ts'
import { rowsThat } from '../row-findings.ts'
import {
  BYTES,
  channelExtremes,
  type Coding,
  codingsFor,
  knownFactor,
  type Magnitudes,
  OVERSHOOT,
  recoding,
  spanningCoding,
  UNIT,
  valueOf,
  wholeLevel,
} from './codings.ts'
import { best, finding, groupBy, quantile, type Scanned, shown } from './scanned.ts'

/** Shorter rows land on whole levels, or far from their neighbours, by chance. */
const FEWEST_ELEMENTS = 64
const VOTERS = 512
/** Besides the usual one. */
const MOST_CODINGS = 4
/** Without whole levels to prove it, two scales must have no row between them over this factor. */
const LEAST_GAP = 8
/** Pictures with a deviation of 1 reach this far below 0, span this much, and stay within the last. Overshoot does not. */
const STANDARDISED = { below: -0.3, span: 2.5, largest: 12 }
/** So many rows this near a length of 1 were made so. The slack allows for float16. */
const EXACT_LENGTH = { rows: 8, slack: 1e-3 }

/** Entries of the row figures that share a scale unlike the rest's, and what brings them in line. */
interface OffScale {
  entries: number[]
  recipe: Recipe | null
  /** Goes on from the rest's range, where that does not tell them apart. */
  remark?: string
}

/** Whether both extremes of a row are whole levels. Which channels they lie in is not kept. */
function fits(coding: Coding, figures: RowFigures, entry: number, dtype: DType): boolean {
  const level = (value: number): number | undefined =>
    coding.mean.map((_, channel) => wholeLevel(coding, value, channel, dtype)).find((own) => own >= 0)
  const low = level(figures.min[entry])
  const high = level(figures.max[entry])
  if (low === undefined || high === undefined) return false
  // A picture from 0 to 1 has whole extremes too, but values between them.
  return coding.mean.length > 1 || high - low > 1 || (high > low && isTwoValued(figures, entry))
}

/** Exact, and so untroubled by dark rows: most rows fit one coding, and most of the rest one of a few others. */
function byLevels(figures: RowFigures, entries: number[], dtype: DType, channels: number): OffScale[] {
  const codings = codingsFor(channels)
  const fitting = (coding: Coding, among: number[]): number[] =>
    among.filter((entry) => fits(coding, figures, entry, dtype))
  const likeliest = (among: number[]): Coding => {
    const voters = among.filter((_, index) => index % Math.ceil(among.length / VOTERS) === 0)
    return best(codings, (coding) => fitting(coding, voters).length)
  }
  const usual = likeliest(entries)
  const others = entries.filter((entry) => !fits(usual, figures, entry, dtype))
  if (others.length === 0 || 2 * others.length > entries.length) return []
  const found: OffScale[] = []
  let left = others
  while (left.length > 0) {
    const other = likeliest(left)
    const odd = new Set(fitting(other, left))
    // A normalised row has three chances for each extreme, so a lone one among rows that fit nothing may be luck.
    if (odd.size <= left.length / MOST_CODINGS) break
    found.push({ entries: [...odd], recipe: recoding(other, usual) })
    left = left.filter((entry) => !odd.has(entry))
  }
  return 2 * left.length < others.length ? found : []
}

function magnitudesOf(sizes: number[]): Magnitudes {
  return { typical: quantile(sizes, 0.5), largest: sizes.at(-1)! }
}

/** For values that are not whole levels: the rows fall in two groups, a well-known factor apart. */
function byGap({ min, max }: RowFigures, entries: number[], isPicture: boolean): OffScale[] {
  const size = (entry: number): number => Math.max(-min[entry], max[entry])
  const sorted = entries.toSorted((a, b) => size(a) - size(b))
  const sizes = sorted.map(size)
  const isSigned = 2 * entries.filter((entry) => min[entry] < -OVERSHOOT * max[entry]).length > entries.length
  for (let cut = 1; cut < sizes.length; cut++) {
    if (sizes[cut] < LEAST_GAP * sizes[cut - 1]) continue
    const factor = knownFactor(magnitudesOf(sizes.slice(0, cut)), magnitudesOf(sizes.slice(cut)), isSigned)
    // Other data may well span such a range, but only raw samples are whole numbers.
    if (!factor || !(isPicture || sizes.slice(cut).every(Number.isInteger))) continue
    return 2 * cut >= sizes.length
      ? [{ entries: sorted.slice(cut), recipe: { scale: [1 / factor] } }]
      : [{ entries: sorted.slice(0, cut), recipe: { scale: [factor] } }]
  }
  return []
}

/** Plain pictures beside ones that were normalised by unknown figures, such as the data set's own. */
function byOwnNormalisation({ figures, parts }: Scanned, entries: number[], dtype: DType): OffScale[] {
  const { min, max, row } = figures
  for (const coding of [BYTES, UNIT]) {
    const isPlain = (entry: number): boolean => fits(coding, figures, entry, dtype)
    const plain = entries.filter(isPlain)
    const others = entries.filter((entry) => !isPlain(entry))
    const [low, high] = rangeOf(figures, others)
    const areMost = (test: (entry: number) => boolean): boolean => 2 * others.filter(test).length > others.length
    const areStandardised =
      high - low > STANDARDISED.span &&
      Math.max(-low, high) < STANDARDISED.largest &&
      areMost((entry) => min[entry] < STANDARDISED.below)
    if (plain.length === 0 || !areStandardised) continue
    // A pale normalised row may lie from 0 to 1, and be whole there by luck, or because the figures are round.
    const inside = others.filter((entry) => min[entry] >= 0 && max[entry] <= valueOf(coding, 255, 0))
    const mayBeLuck =
      plain.length <= Math.max(1, inside.length) ||
      areMost((entry) => wholeLevel(coding, Math.abs(min[entry]) % 1, 0, dtype) >= 0)
    if (mayBeLuck && rangeOf(figures, plain)[1] < STANDARDISED.largest) continue

    const rows = new Set(others.map((entry) => row[entry]))
    const pixels = parts.flatMap((part) => part.pixels).filter((own) => rows.has(own.row))
    const extremes = pixels.at(0)?.channels === 3 ? channelExtremes(pixels) : [{ min: low, max: high }]
    const own = spanningCoding(extremes, pixels, dtype)
    return plain.length <= others.length
      ? [{ entries: plain, recipe: own && recoding(coding, own) }]
      : [{ entries: others, recipe: own && recoding(own, coding) }]
  }
  return []
}

/** Embeddings that were never divided by their length, among ones that were. Each needs a factor of its own. */
function byLength(figures: RowFigures, entries: number[], elements: number): OffScale[] {
  const isUnit = (entry: number): boolean => hasUnitLength(figures, entry, elements)
  const others = entries.filter((entry) => !isUnit(entry))
  const lengths = entries.map((entry) => euclideanLength(figures, entry, elements))
  // Lengths that merely cluster round 1 are not this exact, and nor are sure probabilities signed.
  const exact = entries.filter((entry, at) => figures.min[entry] < 0 && Math.abs(lengths[at] - 1) < EXACT_LENGTH.slack)
  if (others.length === 0 || exact.length < Math.max(EXACT_LENGTH.rows, entries.length / 2)) return []
  return [{ entries: others, recipe: null, remark: ' and have a Euclidean length of 1' }]
}

/** Masks of 0 and 255 among masks of 0 and 1, or the reverse. */
function byMaskValue({ max }: RowFigures, entries: number[]): OffScale[] {
  const [usual, odd, third] = groupBy(entries, (entry) => String(max[entry])).sort((a, b) => b.length - a.length)
  if (!odd || third || ![usual, odd].every(([entry]) => [1, 255].includes(max[entry]))) return []
  return [{ entries: odd, recipe: { scale: [max[usual[0]] / max[odd[0]]] } }]
}

function offScale(column: Scanned, dtype: DType, elements: number, channels: number): OffScale[] {
  const { figures } = column
  const { sort } = column.standard
  const { min, max, count } = figures
  const varying = Array.from({ length: count }, (_, entry) => entry).filter((entry) => max[entry] > min[entry])
  const graded = varying.filter((entry) => !isTwoValued(figures, entry))
  if (varying.length === 0) return []
  if (sort === 'mask') return graded.length === 0 ? byMaskValue(figures, varying) : []
  if (DTYPES[dtype].kind !== 'float')
    return sort === 'picture' && dtype === 'uint16' ? byGap(figures, graded, true) : []
  const proven = byLevels(figures, varying, dtype, channels)
  if (proven.length > 0) return proven
  const apart = byGap(figures, graded, sort === 'picture')
  if (apart.length > 0) return apart
  return sort === 'picture' ? byOwnNormalisation(column, graded, dtype) : byLength(figures, graded, elements)
}

/** Keeps the dtype, which a scale would turn from an integer into a float. */
export function keeping(dtype: DType, recipe: Recipe): Recipe {
  return DTYPES[dtype].kind === 'float' ? recipe : { ...recipe, round: true, cast: dtype }
}

export function describeRange(min: number, max: number): string {
  return `from ${formatFigure(min, max - min)} to ${formatFigure(max, max - min)}`
}

function rangeOf({ min, max }: RowFigures, entries: number[]): [number, number] {
  return [
    entries.reduce((least, entry) => Math.min(least, min[entry]), Infinity),
    entries.reduce((most, entry) => Math.max(most, max[entry]), -Infinity),
  ]
}

/** `elements` and `channels` are those of a usual row. */
export function mixedScale(column: Scanned, dtype: DType, elements: number, channels: number): Finding | null {
  if (elements < FEWEST_ELEMENTS) return null
  const found = offScale(column, dtype, elements, channels)
  if (found.length === 0) return null
  const { figures } = column
  const odd = new Set(found.flatMap(({ entries }) => entries))
  const rest = Array.from({ length: figures.count }, (_, entry) => entry).filter(
    (entry) => !odd.has(entry) && figures.std[entry] > 0,
  )
  const rowsOf = (entries: Iterable<number>): number[] =>
    Array.from(entries, (entry) => figures.row[entry]).sort((a, b) => a - b)
  const groups = found.map(({ entries, recipe }) => ({
    rows: rowsOf(entries),
    recipe: recipe && keeping(dtype, recipe),
  }))
  const range = rangeOf(figures, rest)
  const told = found.map(
    ({ entries }, index) =>
      `${rowsThat(groups[index].rows, 'runs', 'run')} ${describeRange(...rangeOf(figures, entries))}`,
  )
  const [{ rows, recipe }] = groups
  return finding({
    kind: 'mixed-scale',
    title: 'Rows on another scale',
    message: `${told.join('. ')}, where the rest run ${describeRange(...range)}${found[0].remark ?? ''}.`,
    rows: rowsOf(odd),
    repairs: groups.flatMap((group) => (group.recipe ? [{ rows: group.rows, recipe: group.recipe }] : [])),
    evidence: [
      { caption: 'One of the rest', ...shown(column, figures.row[rest[0]]), range },
      { caption: `Row ${rows[0]}, on their scale`, ...shown(column, rows[0]), range },
      ...(recipe ? [{ caption: 'Repaired', ...shown(column, rows[0], recipe), range }] : []),
    ],
  })
}
