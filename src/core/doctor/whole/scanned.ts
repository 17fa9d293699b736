import { isEmptyRecipe } from '../../recipe/flags.ts'
import type { Recipe } from '../../recipe/recipe.ts'
import type { RowFigures } from '../../stats/row-figures.ts'
import type { Tally } from '../../stats/tally.ts'
import type { Finding, Shown } from '../finding.ts'
import type { Survey } from '../survey.ts'

/** What a few rows show of a column, which tells the pass how to look at the rest. It can be posted. */
export interface Standard {
  survey: Survey | null
  sort: 'picture' | 'mask' | 'other'
  /** Reads a row as its values would have it, where the declared layout is wrong or missing. */
  reading: Recipe
}

/** Some pixels from all over one picture, with their channels side by side. */
export interface Pixels {
  row: number
  channels: number
  /** From the top of the picture down. */
  values: Float32Array
}

/** What was read of one file's rows. */
export interface Part {
  name: string
  firstRow: number
  rows: number
  tally: Tally
  pixels: Pixels[]
}

/** All that the pass keeps of a column, from which it is judged. */
export interface Scanned {
  dataset: string
  name: string
  standard: Standard
  parts: Part[]
  figures: RowFigures
}

/** A row as its values would have it, and then through `repair`. */
export function shown(column: Pick<Scanned, 'dataset' | 'name' | 'standard'>, row: number, repair?: Recipe): Shown {
  const recipe = repair?.as ? repair : { ...column.standard.reading, ...repair }
  return { dataset: column.dataset, column: column.name, row, ...(!isEmptyRecipe(recipe) && { recipe }) }
}

type Told = Pick<Finding, 'kind' | 'title' | 'message'> & Partial<Finding>

export function finding(told: Told): Finding {
  return { rows: null, fix: null, example: null, ...told }
}

/** The value that this share of them lies below; NaN if there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.round(share * (values.length - 1))] ?? NaN
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

/** The first item with the highest score. */
export function best<T>(items: readonly T[], score: (item: T) => number): T {
  const scores = items.map(score)
  return items[scores.reduce((top, own, index) => (own > scores[top] ? index : top), 0)]
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return [...groups.values()]
}
