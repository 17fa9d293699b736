import { itemSize } from '../../core/tensor/dtype.ts'
import { advice, UserError } from '../../core/errors.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { changesValues, type Plan, planRecipe, storedWith } from '../../core/recipe/plan.ts'
import { rangesWithin } from '../../core/recipe/ranges.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { byteLengthOf, type Layout } from '../../core/tensor/tensor.ts'
import { isRowMajor } from '../../core/tensor/view.ts'
import { formatShape } from '../../core/text/format.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import { castAdvice, chooseType } from '../../formats/outputs/advice.ts'
import { needsTiff } from '../../formats/outputs/image.ts'
import { OUTPUTS } from '../../formats/outputs/index.ts'
import { frameLayout } from '../../formats/outputs/frames.ts'
import type { OutputLayout } from '../../formats/outputs/output.ts'
import type { OutputType } from '../../formats/outputs/types.ts'
import { modeHolds } from '../../formats/sidecars/image-mode.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { columnIn, findColumn } from '../../dataset/rows.ts'
import type { ColumnEdit } from './request.ts'
import { type RowSelection, within } from '../../dataset/selection.ts'
import { type BoundRule, touchedRanges } from '../rules/apply.ts'
import { withRules } from '../rules/view.ts'
import { defaultType, isHuggingFaceArray, isImage, typeUnderRules } from './column-type.ts'
import { allShapesEqual, sampleLayout } from './sample.ts'

/** How one column is converted, as plain JSON. */
export interface ColumnPlan {
  name: string
  /** Those that pick a row of this data set. */
  rules: BoundRule[]
  hasRules: boolean
  recipe: Recipe
  /** How many of the exported rows go through a rule or a recipe. */
  changedRows: number
  /** Picture files stay in their own field, and only those that a rule picks are made anew. */
  inPlace?: true
  type: OutputType
  before: OutputLayout & Pick<ColumnInfo, 'encoding' | 'cells' | 'keepsType'>
  /** Of a whole row. With `frames`, the first dimension is a list and the type holds the rest. */
  layout: OutputLayout
  frames: boolean
  /** The frames go back into a list of structs, beside its other members. */
  inSteps?: true
  /** Whether elements change place or value, and not only the metadata. */
  moves: boolean
  /** How many times larger than its input the first row's result is. */
  growth: number
}

export async function planColumn(
  source: Dataset,
  edit: ColumnEdit & { logical?: boolean },
  rows: RowSelection,
  context: Context,
): Promise<ColumnPlan> {
  const original = findColumn(source.info, edit.column)
  const dataset = await withRules(source, [edit], context)
  const { info: column = original, rules = [], growth = 1, error = null } = dataset.rules.at(0) ?? {}
  if (error) throw new UserError(error)
  const { recipe } = edit
  const hasRules = edit.rules?.some((rule) => !isEmptyRecipe(rule.recipe)) ?? false
  const onlyRules = hasRules && isEmptyRecipe(recipe)
  const sample = await sampleLayout(dataset, column, recipe, rows, context)
  const declared = declaredSizes(column, sample)
  const planned = planRecipe(sample, recipe)
  const plan = edit.logical ? storedWith(planned, null) : planned
  const inSteps = column.inSteps && !edit.logical
  if (inSteps && !keepsSteps(column, sample, plan)) throw new UserError(`Column "${column.name}": ${STEPS_STAY}`)
  const frames = inSteps || (!edit.type && column.frameDims === 1 && keepsFrames(plan))
  const cellOf = <T extends OutputLayout>(row: T): T => (frames ? frameLayout(row) : row)

  const layoutFor = (type: OutputType): OutputLayout => {
    const { output, sizedBy } = OUTPUTS[type].permutes ? plan : storedWith(plan, null)
    const shape = output.shape.map((size, dim) =>
      sizedBy[dim].every((from) => (declared[from] ?? null) !== null) ? size : null,
    )
    return { ...output, shape }
  }
  const cellFor = (type: OutputType): OutputLayout => cellOf(layoutFor(type))
  const type =
    edit.type ?? (onlyRules ? typeUnderRules(column, rules, plan, cellFor) : defaultType(column, plan, cellFor))
  const inPlace =
    onlyRules &&
    type === 'image' &&
    (!edit.type || isImage(column)) &&
    (column.frameDims ?? 0) === Number(frames) &&
    (await keepsMode(source, column.name, rules, cellFor(type), context))
  const output = OUTPUTS[type]
  const cannot = (reason: string): UserError =>
    new UserError(`Column "${column.name}" cannot be written as ${type}: ${reason}`)
  if (recipe.keepLogical && !output.permutes) throw cannot(`that type ${STORES_LOGICAL}`)

  const written = output.permutes ? plan : storedWith(plan, null)
  const layout = layoutFor(type)
  if (!edit.type && original.shape && layout.shape.includes(null)) {
    throw new UserError(
      `Column "${column.name}" is ${formatShape(original.shape, original.dimNames)} in every row, and its rules would give some rows another shape. To allow that, ${chooseType('variable')}`,
    )
  }
  if (edit.type) {
    // Sizes that the type needs fixed come from the first row; the rest are checked as they are written.
    const first = Number(frames)
    for (const dim of output.fixes(layout.shape.length - first))
      layout.shape[first + dim] = written.output.shape[first + dim]
    if (type === 'huggingface' && !frames && layout.shape[0] === null && !isHuggingFaceArray(column)) {
      if (await allShapesEqual(dataset, column, sample.shape, rows, context)) layout.shape[0] = written.output.shape[0]
    }
    const refusal = output.refusal(cellOf(written.output))
    if (refusal) throw cannot(refusal)
    if (type === 'image' && needsTiff(cellOf(layout)) && !isImage(column))
      throw cannot(`a PNG cannot hold ${layout.dtype}; ${castAdvice()}`)
  }

  const [before, after] = [byteLengthOf(sample), byteLengthOf(written.output)]
  const recodes =
    rules.length > 0 || recipe.asDtype?.bigEndian || changesValues(written) || isImage(column) || type === 'image'
  const unruled = rules.length > 0 ? await sampleLayout(source, original, rules[0].recipe, rows, context) : sample
  const picked = rangesWithin(touchedRanges(rules)).reduce((sum, range) => sum + within(rows, ...range).count, 0)
  return {
    name: column.name,
    rules,
    hasRules,
    recipe,
    changedRows: isEmptyRecipe(recipe) ? picked : rows.count,
    ...(inPlace && { inPlace }),
    type,
    before: {
      ...unruled,
      shape: declaredSizes(original, unruled),
      encoding: column.encoding,
      cells: column.cells,
      keepsType: column.keepsType,
    },
    layout,
    frames,
    ...(inSteps && { inSteps }),
    moves: Boolean(recodes) || !isRowMajor(written.physical) || before !== after,
    growth: (growth * after) / Math.max(before, 1),
  }
}

/** Old and new picture files can share a column only if its mode, which old ones need, leaves the new ones alone. */
async function keepsMode(
  { shards: [shard] }: Dataset,
  name: string,
  rules: BoundRule[],
  cell: OutputLayout,
  context: Context,
): Promise<boolean> {
  const { mode } = columnIn(await shard.open(context), name, shard.location.name)
  return mode === undefined || rules.length === 0 || modeHolds(mode, cell)
}

function declaredSizes({ shape, uniformShape }: ColumnInfo, sample: Layout): (number | null)[] {
  return shape ?? uniformShape ?? sample.shape.map(() => null)
}

/** Decoding and encoding an image again would only make the file larger. */
export function changesNothing({ before, type, recipe, hasRules }: ColumnPlan): boolean {
  return !hasRules && isEmptyRecipe(recipe) && type === 'image' && isImage(before)
}

function keepsFrames({ axes, output, recipe }: Plan): boolean {
  return !recipe.as?.sizes && !recipe.asDtype && axes[0] === 0 && (output.permutation?.[0] ?? 0) === 0
}

export const STORES_LOGICAL = `stores logical order, so ${advice('it cannot honour --keep-logical', 'untick "Keep logical order"')}`

export const STEPS_STAY =
  'Each frame belongs to one struct of a list, so the frames must stay in the first dimension, all of them and in order. A .npy file can take any result'

/** Whether the first dimension still counts the row's frames, each made from its own elements. */
export function keepsSteps({ frameDims }: ColumnInfo, row: Layout, { physical, output, stored }: Plan): boolean {
  const [count, frameBytes] = [row.shape[0], byteLengthOf(frameLayout(row))]
  const strideBytes = physical.strides[0] * itemSize(stored.view.dtype)
  const inOrder = count < 2 || frameBytes === 0 || (strideBytes === frameBytes && !physical.picks[0])
  return frameDims === 1 && output.shape[0] === count && (output.permutation?.[0] ?? 0) === 0 && inOrder
}
