import { UserError } from '../../core/errors.ts'
import { readingOf, rearranges } from '../../core/recipe/reading.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnEdit } from '../export/request.ts'
import { withRecipes } from '../rules/view.ts'
import { glimpseColumn } from '../scan/check.ts'

async function isMisread(dataset: Dataset, edit: ColumnEdit, context: Context): Promise<boolean> {
  try {
    const { findings } = await glimpseColumn(await withRecipes(dataset, [edit], context), edit.column, context)
    return findings.some(({ kind }) => kind === 'layout-mismatch')
  } catch (error) {
    // The pass reports it.
    if (error instanceof UserError) return false
    throw error
  }
}

/**
 * The edit to judge a column by. A crop, flip or new order of scrambled pictures mends nothing, and hides the fault
 * from the doctor, so it is left out for as long as the bytes are misread.
 */
export async function judgedEdit(dataset: Dataset, edit: ColumnEdit, context: Context): Promise<ColumnEdit> {
  if (!rearranges(edit.recipe)) return edit
  const read = { ...edit, recipe: readingOf(edit.recipe) }
  return (await isMisread(dataset, read, context)) ? read : edit
}
