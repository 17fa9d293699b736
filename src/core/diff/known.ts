import { SCALINGS } from '../doctor/normalised.ts'
import type { Recipe } from '../recipe/recipe.ts'
import { sameItems } from '../tensor/tensor.ts'

/** A scale and shift that has a name. The words go on from "B is A". */
export interface KnownScaling {
  words: string
  scale: number[]
  shift?: number[]
}

/** Enough for float32 and for the default tolerance, and it drops the noise of the division. */
const tidy = (value: number): number => Number(value.toPrecision(10))

function normalisations(by: string, mean: number[], deviation: number[]): KnownScaling[] {
  const shift = mean.map((value, channel) => tidy(-value / deviation[channel]))
  const from = (range: number): number[] => deviation.map((value) => 1 / tidy(range * value))
  const to = (range: number): Omit<KnownScaling, 'words'> => ({
    scale: deviation.map((value) => tidy(range * value)),
    shift: mean.map((value) => tidy(range * value)),
  })
  return [
    { words: `divided by 255 and normalised by ${by}`, scale: from(255), shift },
    { words: `normalised by ${by}`, scale: from(1), shift },
    { words: `with the normalisation by ${by} undone`, ...to(1) },
    { words: `with the normalisation by ${by} undone, and multiplied by 255`, ...to(255) },
  ]
}

export const KNOWN_SCALINGS: KnownScaling[] = [
  { words: 'divided by 255', scale: [1 / 255] },
  { words: 'multiplied by 255', scale: [255] },
  { words: 'scaled from 0…255 to −1…1', scale: [1 / 127.5], shift: [-1] },
  { words: 'scaled from 0…1 to −1…1', scale: [2], shift: [-1] },
  { words: 'scaled from −1…1 to 0…1', scale: [0.5], shift: [0.5] },
  { words: 'scaled from −1…1 to 0…255', scale: [127.5], shift: [127.5] },
  ...SCALINGS.filter(({ mean }) => mean[0] !== 0.5).flatMap(({ name, mean, deviation }) => [
    ...normalisations(`${name} mean and deviation`, mean, deviation),
    ...(mean.length > 1
      ? normalisations(`${name} mean and deviation in BGR order`, mean.toReversed(), deviation.toReversed())
      : []),
  ]),
]

export function knownScaling({ scale, shift }: Recipe): KnownScaling | undefined {
  return KNOWN_SCALINGS.find(
    (known) => sameItems(known.scale, scale ?? null) && sameItems(known.shift ?? null, shift ?? null),
  )
}
