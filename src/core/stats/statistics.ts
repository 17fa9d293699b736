import { type DType, DTYPES } from '../tensor/dtype.ts'
import { type Figures, figuresOf, mergeMoments, NO_VALUES } from './moments.ts'
import { channelDimOf, commonestFirst, type Tally } from './tally.ts'

/** A column's figures, as `stats --json` prints them. They are of the `count` finite elements. */
export interface Statistics extends Figures {
  dtype: DType
  rowsRead: number
  nullRows: number
  invalidRows: number
  /** Logical, and commonest first. */
  shapes: { shape: number[]; rows: number }[]
  /** Of the commonest shape. */
  dimNames: string[] | null
  count: number
  nan: number
  infinite: number
  /** Where rows differ in their number of channels, of those that have the commonest shape's. */
  channels: Figures[] | null
}

/** `declared` is the dtype to give where no row holds a tensor. */
export function statisticsOf(tally: Tally, declared: DType): Statistics {
  const layouts = commonestFirst(tally)
  const shapes = new Map<string, Statistics['shapes'][number]>()
  for (const { shape, rows } of layouts)
    shapes.set(shape.join(), { shape, rows: rows + (shapes.get(shape.join())?.rows ?? 0) })
  const all = [...tally.channels.values()].flat().reduce(mergeMoments, NO_VALUES)
  const usual = layouts.at(0)
  const isRagged = usual?.shape.length === 1 && shapes.size > 1
  const dim = usual && !isRagged ? channelDimOf(usual.shape, usual.dimNames) : null
  return {
    dtype: usual?.dtype ?? declared,
    rowsRead: tally.rows,
    nullRows: tally.nullRows,
    invalidRows: tally.invalidRows,
    shapes: [...shapes.values()].sort((a, b) => b.rows - a.rows),
    dimNames: usual?.dimNames ?? null,
    count: all.count,
    nan: all.nan - tally.nullElements,
    infinite: all.infinite,
    ...figuresOf(all),
    channels: dim === null ? null : tally.channels.get(usual!.shape[dim])!.map(figuresOf),
  }
}

/** As many as multispectral pictures have. */
const MOST_NORMALISED_CHANNELS = 16
const SMALLEST_SIDE = 8

/** Four digits, and more where a value lies so far from zero that they would hide its `spread`. */
export function formatFigure(value: number, spread = 0): string {
  if (Number.isNaN(value)) return '–'
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return String(value)
  const hidden = spread > 0 ? Math.floor(Math.log10(Math.abs(value) / spread)) : 0
  return String(Number(value.toPrecision(Math.min(15, 4 + Math.max(0, hidden)))))
}

export interface NormalizeCall {
  code: string
  /** Whether the figures are of the values over 255, which is what `ToTensor` makes of bytes. */
  isDivided: boolean
}

/** torchvision's `Normalize(...)` for a column of pictures; null for any other, and where a channel never varies. */
export function normalizeCall(statistics: Statistics): NormalizeCall | null {
  const { dtype, shapes, channels } = statistics
  const figures = channels ?? [statistics]
  // A convolution's weights are long only in their first two dimensions.
  const sides =
    shapes
      .at(0)
      ?.shape.slice(-3)
      .filter((size) => size >= SMALLEST_SIDE) ?? []
  if (sides.length < 2 || figures.length > MOST_NORMALISED_CHANNELS || DTYPES[dtype].kind === 'bool') return null
  if (!figures.every(({ std }) => std > 0)) return null
  const isDivided = dtype === 'uint8'
  const unit = isDivided ? 255 : 1
  const list = (key: 'mean' | 'std'): string =>
    figures.map((own) => formatFigure(own[key] / unit, own.std / unit)).join(', ')
  return { code: `Normalize(mean=[${list('mean')}], std=[${list('std')}])`, isDivided }
}
