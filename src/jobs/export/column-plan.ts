import { itemSize } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { type Plan, planRecipe, storedWith } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { byteLengthOf, type Layout } from '../../core/tensor/tensor.ts'
import { isRowMajor } from '../../core/tensor/view.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import { needsTiff } from '../../formats/outputs/image.ts'
import { OUTPUTS } from '../../formats/outputs/index.ts'
import { frameLayout } from '../../formats/outputs/frames.ts'
import type { OutputLayout } from '../../formats/outputs/output.ts'
import type { OutputType } from '../../formats/outputs/types.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { findColumn } from '../../dataset/rows.ts'
import type { ColumnEdit } from './request.ts'
import type { RowSelection } from '../../dataset/selection.ts'
import { allShapesEqual, sampleLayout } from './sample.ts'

/** How one column is converted, as plain JSON. */
export interface ColumnPlan {
  name: string
  recipe: Recipe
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
  dataset: Dataset,
  edit: ColumnEdit & { logical?: boolean },
  rows: RowSelection,
  context: Context,
): Promise<ColumnPlan> {
  const column = findColumn(dataset.info, edit.column)
  const { recipe } = edit
  const sample = await sampleLayout(dataset, column, recipe, rows, context)
  const declared = column.shape ?? column.uniformShape ?? sample.shape.map(() => null)
  const planned = planRecipe(sample, recipe)
  const plan = edit.logical ? storedWith(planned, null) : planned
  const inSteps = column.inSteps && !edit.logical
  if (inSteps && !keepsSteps(column, sample, plan)) throw new UserError(`Column "${column.name}": ${STEPS_STAY}`)
  const frames = inSteps || (!edit.type && column.frameDims === 1 && keepsFrames(plan))
  const cellOf = <T extends OutputLayout>(row: T): T => (frames ? frameLayout(row) : row)

  const layoutFor = (type: OutputType): OutputLayout => {
    const { output, sizedBy } = OUTPUTS[type].permutes ? plan : storedWith(plan, null)
    const shape = output.shape.map((size, dim) =>
      sizedBy[dim].every((source) => declared[source] !== null) ? size : null,
    )
    return { ...output, shape }
  }
  const type = edit.type ?? defaultType(column, plan, (candidate) => cellOf(layoutFor(candidate)))
  const output = OUTPUTS[type]
  const cannot = (reason: string): UserError =>
    new UserError(`Column "${column.name}" cannot be written as ${type}: ${reason}`)
  if (recipe.keepLogical && !output.permutes)
    throw cannot('that type stores logical order, so it cannot honour --keep-logical')

  const written = output.permutes ? plan : storedWith(plan, null)
  const layout = layoutFor(type)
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
      throw cannot(`a PNG cannot hold ${layout.dtype}; add --cast`)
  }

  const [before, after] = [byteLengthOf(sample), byteLengthOf(written.output)]
  const recodes =
    recipe.asDtype?.bigEndian || written.output.dtype !== written.physical.dtype || isImage(column) || type === 'image'
  return {
    name: column.name,
    recipe,
    type,
    before: { ...sample, shape: declared, encoding: column.encoding, cells: column.cells, keepsType: column.keepsType },
    layout,
    frames,
    ...(inSteps && { inSteps }),
    moves: Boolean(recodes) || !isRowMajor(written.physical) || before !== after,
    growth: after / Math.max(before, 1),
  }
}

/** Decoding and encoding an image again would only make the file larger. */
export function changesNothing({ before, type, recipe }: ColumnPlan): boolean {
  return isEmptyRecipe(recipe) && type === 'image' && isImage(before)
}

function keepsFrames({ axes, output, recipe }: Plan): boolean {
  return !recipe.as?.sizes && !recipe.asDtype && axes[0] === 0 && (output.permutation?.[0] ?? 0) === 0
}

export const STEPS_STAY =
  'Each frame belongs to one struct of a list, so the frames must stay in the first dimension, all of them and in order. A .npy file can take any result'

/** Whether the first dimension still counts the row's frames, each made from its own elements. */
export function keepsSteps({ frameDims }: ColumnInfo, row: Layout, { physical, output, stored }: Plan): boolean {
  const [count, frameBytes] = [row.shape[0], byteLengthOf(frameLayout(row))]
  const strideBytes = physical.strides[0] * itemSize(stored.view.dtype)
  const inOrder = count < 2 || frameBytes === 0 || (strideBytes === frameBytes && !physical.picks[0])
  return frameDims === 1 && output.shape[0] === count && (output.permutation?.[0] ?? 0) === 0 && inOrder
}

const isImage = ({ keepsType }: Pick<ColumnInfo, 'keepsType'>): boolean => keepsType === 'image'
const isHuggingFaceArray = ({ keepsType }: ColumnInfo): boolean => keepsType === 'huggingface'

function defaultType(column: ColumnInfo, plan: Plan, layoutFor: (type: OutputType) => OutputLayout): OutputType {
  if (!plan.recipe.keepLogical) {
    const array = layoutFor('huggingface')
    if (isHuggingFaceArray(column) && !OUTPUTS.huggingface.refusal(array) && !array.shape.includes(null, 1))
      return 'huggingface'
    const picture = layoutFor('image')
    const sizes = plan.logical.shape.slice(plan.logical.shape.length - picture.shape.length)
    // Channels that were moved forward without a name would pass for the height of a narrow picture.
    const channelsLast = sizes.length === 2 || plan.recipe.as?.sizes || plan.axes.at(-1) === plan.axes.length - 1
    if (isImage(column) && channelsLast && !OUTPUTS.image.refusal({ ...picture, shape: sizes })) return 'image'
  }
  return layoutFor('fixed').shape.includes(null) ? 'variable' : 'fixed'
}
