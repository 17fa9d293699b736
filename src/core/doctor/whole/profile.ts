import { planIfFits } from '../../stats/frame.ts'
import type { Figures } from '../../stats/moments.ts'
import { entryOf, hasUnitLength, isTwoValued } from '../../stats/row-figures.ts'
import { statisticsOf } from '../../stats/statistics.ts'
import { emptyTally, mergeTally } from '../../stats/tally.ts'
import { type DType, DTYPES } from '../../tensor/dtype.ts'
import { elementCount } from '../../tensor/tensor.ts'
import { BYTES, channelExtremes, type Coding, levelOf, likelyCoding, provenCoding, spanningCoding } from './codings.ts'
import { type Part, type Pixels, quantile, type Scanned, type Standard } from './scanned.ts'

/** What a shard, a split or a reference is like. Saved statistics give only some of it. */
export interface Profile extends Partial<Figures> {
  rows: number
  dtype?: DType
  /** The commonest logical shape, once the layout is read as the values show it. */
  shape?: number[]
  dimNames?: string[] | null
  /** The shape as it is declared, where that flattens a picture. */
  flat?: Pick<Profile, 'shape' | 'dimNames'>
  isUniform?: boolean
  channels?: Partial<Figures>[]
  coding?: Coding | null
  /** Whether the coding rests on whole levels, and not on the range alone. */
  isProven?: boolean
  /** Only where the rows themselves were read. */
  seen?: Seen
}

export interface Seen {
  sort: Standard['sort']
  /** A row with something to see. */
  row: number
  /** Of the rows' largest magnitudes: the tenth, fiftieth and ninetieth in a hundred. */
  magnitudes: number[]
  isBinary: boolean
  /** Whether every row has a Euclidean length of 1, as normalised embeddings do. */
  isUnitLength: boolean
  pixels: Pixels[]
}

function codingOf(pixels: Pixels[], dtype: DType): Pick<Profile, 'coding' | 'isProven'> {
  if (pixels.length === 0) return { coding: null }
  if (DTYPES[dtype].kind !== 'float') return { coding: dtype === 'uint8' ? BYTES : null, isProven: true }
  const proven = provenCoding(pixels, dtype)
  if (proven) return { coding: proven, isProven: true }
  // A grey field, such as a depth or a density, may have any range.
  return { coding: pixels[0].channels === 3 ? likelyCoding(channelExtremes(pixels)) : null }
}

/** NaN where the rows are no pictures. */
export function usualChannels(parts: Part[]): number {
  return quantile(
    parts.flatMap(({ pixels }) => pixels.map(({ channels }) => channels)),
    0.5,
  )
}

/** Of these parts of a column, without the `faulty` rows; null if they hold no tensor. */
export function profileOf(column: Scanned, parts: Part[], faulty: ReadonlySet<number>): Profile | null {
  const { figures, standard } = column
  const tally = parts.reduce((all, part) => mergeTally(all, part.tally), emptyTally())
  if (tally.layouts.size === 0) return null
  const { dtype, shapes, dimNames, channels, mean, std } = statisticsOf(tally, 'uint8')
  const { permutation = null } = standard.survey?.reading.declared ?? {}
  const declared = permutation
    ? standard.survey!.reading.declared
    : { dtype, shape: shapes[0].shape, dimNames, permutation }
  const plan = Object.keys(standard.reading).length > 0 ? planIfFits(declared, standard.reading) : null
  const shape = plan?.logical.shape ?? shapes[0].shape

  const entries: number[] = []
  for (const { firstRow, rows } of parts) {
    const end = entryOf(figures, firstRow + rows)
    for (let entry = entryOf(figures, firstRow); entry < end; entry++)
      if (figures.std[entry] > 0 && !faulty.has(figures.row[entry])) entries.push(entry)
  }
  const sizes = Float64Array.from(entries, (entry) => Math.max(-figures.min[entry], figures.max[entry])).sort()
  const usual = usualChannels(parts)
  const pixels = parts.flatMap((part) => part.pixels).filter((own) => own.channels === usual && !faulty.has(own.row))
  return {
    rows: tally.rows - tally.nullRows - tally.invalidRows,
    dtype,
    shape,
    dimNames: plan ? plan.logicalNames : dimNames,
    ...(plan && standard.survey?.reading.relation === 'flattened' && { flat: { shape: shapes[0].shape, dimNames } }),
    isUniform: shapes.length === 1,
    ...(entries.length > 0 && {
      min: entries.reduce((least, entry) => Math.min(least, figures.min[entry]), Infinity),
      max: entries.reduce((most, entry) => Math.max(most, figures.max[entry]), -Infinity),
      mean,
      std,
    }),
    ...(channels && !plan && { channels }),
    ...codingOf(pixels, dtype),
    seen: {
      sort: standard.sort,
      row: figures.row[entries[0] ?? entryOf(figures, parts[0].firstRow)],
      magnitudes: [0.1, 0.5, 0.9].map((share) => quantile(sizes, share)),
      isBinary: entries.every((entry) => isTwoValued(figures, entry)),
      isUnitLength: entries.every((entry) => hasUnitLength(figures, entry, elementCount(shape))),
      pixels,
    },
  }
}

/** A normalisation by unknown figures, such as the data set's own. */
export function ownCoding({ seen, dtype, min, max, channels }: Profile): Coding | null {
  return seen ? spanningCoding(channels ?? [{ min, max }], seen.pixels, dtype!) : null
}

/** The sampled pixels of colour pictures, as levels from 0 to 255. Without a coding, the range stands for them. */
export function colourLevels({ seen, coding, min = 0, max = 1 }: Profile): Float32Array[] {
  const level = (value: number, at: number): number =>
    coding ? levelOf(coding, value, at % 3) : (255 * (value - Math.min(0, min))) / (max - Math.min(0, min))
  return (seen?.pixels ?? [])
    .filter(({ channels, values }) => channels === 3 && values.every(Number.isFinite))
    .map(({ values }) => values.map(level))
}
