import type { Plan } from '../../core/recipe/plan.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import { OUTPUTS } from '../../formats/outputs/index.ts'
import type { OutputLayout } from '../../formats/outputs/output.ts'
import type { OutputType } from '../../formats/outputs/types.ts'
import type { BoundRule } from '../rules/apply.ts'

/** The layout that a cell would have under a type. */
type LayoutFor = (type: OutputType) => OutputLayout

export const isImage = ({ keepsType }: Pick<ColumnInfo, 'keepsType'>): boolean => keepsType === 'image'
export const isHuggingFaceArray = ({ keepsType }: ColumnInfo): boolean => keepsType === 'huggingface'

export function defaultType(column: ColumnInfo, plan: Plan, layoutFor: LayoutFor): OutputType {
  if (!plan.recipe.keepLogical) {
    const array = layoutFor('huggingface')
    if (isHuggingFaceArray(column) && !OUTPUTS.huggingface.refusal(array) && !array.shape.includes(null, 1))
      return 'huggingface'
    if (isImage(column) && isPicture(plan, layoutFor('image'))) return 'image'
  }
  return layoutFor('fixed').shape.includes(null) ? 'variable' : 'fixed'
}

/** Rules alone leave lists and picture files what they are, so that whatever loaded them still does. */
export function typeUnderRules(column: ColumnInfo, rules: BoundRule[], plan: Plan, layoutFor: LayoutFor): OutputType {
  if (column.keepsType === 'list') return 'list'
  const holdsPictures = column.cells === 'pictures' || column.cells === 'named pictures'
  // One row that its rule makes no picture is an error, and not a reason to decode all the others.
  const staysPictures = holdsPictures && (!rules.some(({ whole }) => whole) || isPicture(plan, layoutFor('image')))
  return staysPictures ? 'image' : defaultType(column, plan, layoutFor)
}

function isPicture(plan: Plan, cell: OutputLayout): boolean {
  const sizes = plan.logical.shape.slice(plan.logical.shape.length - cell.shape.length)
  // Channels that were moved forward without a name would pass for the height of a narrow picture.
  const channelsLast = sizes.length === 2 || plan.recipe.as?.sizes || plan.axes.at(-1) === plan.axes.length - 1
  return Boolean(channelsLast) && !OUTPUTS.image.refusal({ ...cell, shape: sizes })
}
