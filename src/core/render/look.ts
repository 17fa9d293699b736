import type { ChosenRoles } from './roles.ts'

export const COLOUR_MODES = {
  rgb: 'RGB',
  bgr: 'BGR',
  rgba: 'RGBA',
  bgra: 'BGRA',
  cmyk: 'CMYK',
  false: 'False colour',
  single: 'One channel',
} as const

export const COLOUR_MAPS = {
  grey: 'Grey',
  viridis: 'Viridis',
  magma: 'Magma',
  inferno: 'Inferno',
  cividis: 'Cividis',
  diverging: 'Diverging',
  labels: 'Labels',
} as const

export const RANGE_KINDS = {
  auto: 'Automatic',
  extremes: 'Minimum to maximum',
  percentile: 'Percentile',
  fixed: 'Fixed',
  imagenet: 'Undo ImageNet',
  clip: 'Undo CLIP',
  typed: 'Undo custom',
} as const

export const ANNOTATION_KINDS = {
  labels: 'Labels',
  classes: 'Classes',
  colours: 'Colour mask',
  boxes: 'Boxes',
  points: 'Points',
  picture: 'Picture',
} as const

export const BOX_FORMATS = { xyxy: 'xyxy', xywh: 'xywh', centred: 'Centred' } as const
export const UNITS = { pixels: 'Pixels', fractions: 'Fractions' } as const

export type AnnotationKind = keyof typeof ANNOTATION_KINDS
export type BoxFormat = keyof typeof BOX_FORMATS
export type Units = keyof typeof UNITS
export type ColourMode = keyof typeof COLOUR_MODES
export type ColourMap = keyof typeof COLOUR_MAPS
export type RangeKind = keyof typeof RANGE_KINDS

export type Range = [low: number, high: number]

/** What to multiply by before subtracting, since the width of a range of doubles can overflow. */
export function safeScale([low, high]: Range): number {
  return Number.isFinite(high - low) ? 1 : 0.5
}

/** 0 at the low end of a range and 1 at the high end. */
export function shareOf(value: number, range: Range): number {
  const scale = safeScale(range)
  return (value * scale - range[0] * scale) / (range[1] * scale - range[0] * scale)
}

/** How the user wants a column drawn, as plain JSON. It applies to any row: what does not fit one is passed over. */
export interface Look {
  roles: ChosenRoles | null
  /** The index shown of each stored dimension that is not spread over the picture. */
  at: number[]
  /** Null leaves it to the number of channels. */
  mode: ColourMode | null
  /** Shows one channel in place of `mode`. */
  alone: boolean
  /** The channels that false colour shows as red, green and blue. */
  bands: number[]
  /** Null leaves it to the view. */
  map: ColourMap | null
  range: RangeKind
  fixed: Range
  /** The share of values, in percent, that a percentile range leaves out at each end. */
  percent: number
  mean: number[]
  deviation: number[]
  /** Finds a range for each channel, slice and tile, in place of one for the row. */
  perSlice: boolean
  noData: number | null
  markClipped: boolean
  /** The rest is for a column that is drawn with another. Null leaves a setting to what its rows suggest. */
  drawAs: AnnotationKind | null
  outline: boolean
  /** The classes that are left clear. */
  hidden: number[] | null
  /** The least probability that is drawn. */
  threshold: number | null
  /** The class whose probability is drawn, or -1 for the likeliest class. */
  heat: number | null
  boxFormat: BoxFormat | null
  units: Units | null
}

export const DEFAULT_LOOK: Look = {
  roles: null,
  at: [],
  mode: null,
  alone: false,
  bands: [0, 1, 2],
  map: null,
  range: 'auto',
  fixed: [0, 1],
  percent: 2,
  mean: [0.5],
  deviation: [0.5],
  perSlice: false,
  noData: null,
  markClipped: true,
  drawAs: null,
  outline: false,
  hidden: null,
  threshold: null,
  heat: null,
  boxFormat: null,
  units: null,
}
