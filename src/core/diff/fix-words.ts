import { selectionText } from '../recipe/flags.ts'
import { numberText } from '../recipe/numbers.ts'
import { planRecipe } from '../recipe/plan.ts'
import type { DimRef, Recipe, Take } from '../recipe/recipe.ts'
import { dimKind } from '../tensor/dim-names.ts'
import { movesDims } from '../tensor/permutation.ts'
import { type Layout, sameItems } from '../tensor/tensor.ts'
import { formatShape } from '../text/format.ts'
import { knownScaling } from './known.ts'

/** A longer list of numbers is left to the flags. */
const NUMBERS_NAMED = 4
const DIGITS = 6

const kindOf = (dim: DimRef): string | null => (typeof dim === 'string' ? dimKind(dim) : null)
const dimWords = (dim: DimRef): string => (typeof dim === 'string' ? dim : `dimension ${dim}`)

function orderWords(to: DimRef[]): string {
  if (to.some((dim) => typeof dim === 'number')) return `with its dimensions in the order ${to.join(', ')}`
  return `as ${to.join(to.every((dim) => String(dim).length === 1) ? '' : ' × ')}`
}

function takeWords(takes: Take[]): string[] {
  const part = (take: Take): string => `${selectionText(take)} of ${dimWords(take.dim)}`
  const crops = takes.filter((take) => 'slice' in take && !take.slice[2])
  const rest = takes.filter((take) => !crops.includes(take))
  return [
    ...(crops.length > 0 ? [`cropped to ${crops.map(part).join(' and ')}`] : []),
    ...rest.map((take) =>
      kindOf(take.dim) === 'C' ? `with the channels ${selectionText(take)}` : `with ${part(take)}`,
    ),
  ]
}

function flipWords(dim: DimRef, channels: number | undefined): string {
  if (kindOf(dim) === 'C') return channels === 3 ? 'in BGR' : 'with its channels reversed'
  return { H: 'upside down', W: 'mirrored' }[kindOf(dim) ?? ''] ?? `reversed along ${dimWords(dim)}`
}

function numberWords(values: number[]): string {
  if (values.length > NUMBERS_NAMED) return 'a number for each channel'
  const texts = values.map((value) => String(Number(value.toPrecision(DIGITS))))
  return texts.length > 1 ? `(${texts.join(', ')})` : texts[0]
}

function scalingWords(recipe: Recipe): string[] {
  const known = knownScaling(recipe)
  if (known) return [known.words]
  const { scale, shift } = recipe
  const divides = scale?.every((value) => numberText(value).includes('/'))
  return [
    scale && (divides ? `divided by ${numberWords(scale.map((value) => 1 / value))}` : `times ${numberWords(scale)}`),
    shift &&
      (shift.every((value) => value < 0) ? `less ${numberWords(shift.map(Math.abs))}` : `plus ${numberWords(shift)}`),
  ].filter((words) => words !== undefined)
}

/** What goes on from "B is A", for a fix that fits rows of this layout: "as CHW, in BGR, divided by 255". */
export function fixWords(fix: Recipe, layout: Layout): string {
  const { as, take = [], flip = [], to, round, cast } = fix
  const { stored, logical, logicalNames } = planRecipe(layout, fix)
  const channels = logical.shape[logicalNames?.findIndex((name) => dimKind(name) === 'C') ?? -1]
  const isReread =
    !sameItems(stored.view.shape, layout.shape) || movesDims(layout.permutation) !== movesDims(stored.permutation)
  return [
    ...(as && isReread ? [`reshaped to ${formatShape(stored.view.shape, stored.dimNames)}`] : []),
    ...takeWords(take),
    ...(to ? [orderWords(to)] : []),
    ...flip.map((dim) => flipWords(dim, channels)),
    ...scalingWords(fix),
    ...(round ? ['rounded'] : []),
    ...(cast ? [`cast to ${cast}`] : []),
  ].join(', ')
}
