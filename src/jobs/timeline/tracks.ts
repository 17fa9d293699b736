import { UserError } from '../../core/errors.ts'
import { type Media, mediaOf } from '../../core/media.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { type Plan, planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { DEFAULT_LOOK } from '../../core/render/look.ts'
import { sceneOf } from '../../core/render/scene.ts'
import { elementCount, type Tensor, tensorAt } from '../../core/tensor/tensor.ts'
import { elementOffset } from '../../core/tensor/view.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { findColumn, readRuns } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import { applyRules, type BoundRule } from '../rules/apply.ts'

/** A tensor column with its edits. */
export interface EditedColumn {
  column: string
  rules: BoundRule[]
  recipe: Recipe
}

/** How a column is shown along the rows. */
export type Track = { column: string } & (
  | { shows: 'camera'; aspect: number }
  | { shows: 'lines'; names: string[] }
  | { shows: 'media'; media: Media }
  | { shows: 'nothing' }
)

/** As for the figures of a vector's elements: a humanoid has some 50 joints. */
const MOST_LINES = 64
/** A smaller plane is a pose or a set of points. */
const LEAST_SIDE = 8
/** How far to look for a row that holds a tensor. */
const SEARCHED_ROWS = 32

/** Judges a column by the first tensor from row `from` on. `names` are those of its stored elements. */
export async function trackOf(
  dataset: Dataset,
  edited: EditedColumn,
  names: string[],
  from: number,
  context: Context,
): Promise<Track> {
  const { column, rules, recipe } = edited
  const { cells } = findColumn(dataset.info, column)
  const sample = await sampleOf(dataset, edited, from, context)
  if (!sample) return { column, shows: 'nothing' }
  const { tensor, plan } = sample
  if (cells === 'bytes' && isEmptyRecipe(recipe) && rules.length === 0) {
    const media = mediaOf(tensor.bytes)
    return media ? { column, shows: 'media', media } : { column, shows: 'nothing' }
  }
  const count = elementCount(plan.logical.shape)
  const { width, height } = sceneOf(plan, DEFAULT_LOOK, 'picture')
  const isPicture = (cells && cells !== 'bytes') || Math.min(width, height) >= LEAST_SIDE
  if (isPicture) return { column, shows: 'camera', aspect: width / height }
  if (count === 0 || count > MOST_LINES) return { column, shows: 'nothing' }
  // A rule for some rows mends them to fit the names. One for all rows may move the elements away from theirs.
  const keepsElements = !recipe.asDtype && !recipe.skipBytes && !rules.some(({ whole }) => whole)
  const areNames = keepsElements && names.length === elementCount(tensor.shape)
  return { column, shows: 'lines', names: lineNames(plan, areNames ? names : []) }
}

async function sampleOf(
  dataset: Dataset,
  { column, rules, recipe }: EditedColumn,
  from: number,
  context: Context,
): Promise<{ tensor: Tensor; plan: Plan } | null> {
  for (let row = from; row < Math.min(dataset.info.rows, from + SEARCHED_ROWS); row++) {
    const [run] = applyRules(await readRuns(dataset, column, row, row + 1, context), row, rules)
    if (run.kind !== 'tensors') continue
    const plan = fittingPlan(run, recipe)
    if (plan) return { tensor: tensorAt(run, 0), plan }
  }
  return null
}

/** Null where the recipe does not fit. */
export function fittingPlan(...given: Parameters<typeof planRecipe>): Plan | null {
  try {
    return planRecipe(...given)
  } catch (error) {
    if (error instanceof UserError) return null
    throw error
  }
}

function lineNames({ logical }: Plan, names: string[]): string[] {
  const indices = logical.shape.reduce<number[][]>(
    (heads, size) => heads.flatMap((head) => Array.from({ length: size }, (_, at) => [...head, at])),
    [[]],
  )
  return indices.map((index) => names[elementOffset(logical, index)] ?? `[${index.join(', ')}]`)
}
