import type { Recipe } from '../../recipe/recipe.ts'
import { isTwoValued, type RowFigures } from '../../stats/row-figures.ts'
import { formatFigure } from '../../stats/statistics.ts'
import { type DType, DTYPES } from '../../tensor/dtype.ts'
import type { Finding } from '../finding.ts'
import { rowsThat } from '../row-findings.ts'
import { type Coding, codingsFor, knownFactor, type Magnitudes, OVERSHOOT, recoding, wholeLevel } from './codings.ts'
import { best, finding, groupBy, quantile, type Scanned, shown } from './scanned.ts'

/** Shorter rows land on whole levels, or far from their neighbours, by chance. */
const FEWEST_ELEMENTS = 64
const VOTERS = 512
/** Besides the usual one. */
const MOST_CODINGS = 4
/** Without whole levels to prove it, two scales must have no row between them over this factor. */
const LEAST_GAP = 8

/** Entries of the row figures that share a scale unlike the rest's, and what brings them in line. */
interface OffScale {
  entries: number[]
  recipe: Recipe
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

/** Masks of 0 and 255 among masks of 0 and 1, or the reverse. */
function byMaskValue({ max }: RowFigures, entries: number[]): OffScale[] {
  const [usual, odd, third] = groupBy(entries, (entry) => String(max[entry])).sort((a, b) => b.length - a.length)
  if (!odd || third || ![usual, odd].every(([entry]) => [1, 255].includes(max[entry]))) return []
  return [{ entries: odd, recipe: { scale: [max[usual[0]] / max[odd[0]]] } }]
}

function offScale({ figures, standard: { sort } }: Scanned, dtype: DType, channels: number): OffScale[] {
  const { min, max, count } = figures
  const varying = Array.from({ length: count }, (_, entry) => entry).filter((entry) => max[entry] > min[entry])
  const graded = varying.filter((entry) => !isTwoValued(figures, entry))
  if (varying.length === 0) return []
  if (sort === 'mask') return graded.length === 0 ? byMaskValue(figures, varying) : []
  if (DTYPES[dtype].kind !== 'float')
    return sort === 'picture' && dtype === 'uint16' ? byGap(figures, graded, true) : []
  const proven = byLevels(figures, varying, dtype, channels)
  return proven.length > 0 ? proven : byGap(figures, graded, sort === 'picture')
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
  const found = offScale(column, dtype, channels)
  if (found.length === 0) return null
  const { figures } = column
  const odd = new Set(found.flatMap(({ entries }) => entries))
  const rest = Array.from({ length: figures.count }, (_, entry) => entry).filter(
    (entry) => !odd.has(entry) && figures.std[entry] > 0,
  )
  const rowsOf = (entries: Iterable<number>): number[] =>
    Array.from(entries, (entry) => figures.row[entry]).sort((a, b) => a - b)
  const repairs = found.map(({ entries, recipe }) => ({ rows: rowsOf(entries), recipe: keeping(dtype, recipe) }))
  const range = rangeOf(figures, rest)
  const told = found.map(
    ({ entries }, index) =>
      `${rowsThat(repairs[index].rows, 'runs', 'run')} ${describeRange(...rangeOf(figures, entries))}`,
  )
  const [{ rows, recipe }] = repairs
  return finding({
    kind: 'mixed-scale',
    title: 'Rows on another scale',
    message: `${told.join('. ')}, where the rest run ${describeRange(...range)}.`,
    rows: rowsOf(odd),
    repairs,
    evidence: [
      { caption: 'One of the rest', ...shown(column, figures.row[rest[0]]), range },
      { caption: `Row ${rows[0]}, on their scale`, ...shown(column, rows[0]), range },
      { caption: 'Repaired', ...shown(column, rows[0], recipe), range },
    ],
  })
}
