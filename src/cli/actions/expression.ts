import { EXPRESSIONS, type Library } from '../../core/codegen/expressions.ts'
import { UserError } from '../../core/errors.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { OpenOptions } from '../../dataset/dataset.ts'
import { findColumn, readTensor, resolveRow } from '../../dataset/rows.ts'
import { withDataset } from '../run.ts'
import { print } from '../terminal.ts'

interface ExpressionOptions extends OpenOptions {
  emit: Library
  column?: string
  row: number
}

export async function printExpression(file: string, recipe: Recipe, options: ExpressionOptions): Promise<void> {
  await withDataset(file, options, async (dataset, context) => {
    const [{ name }, row] = [findColumn(dataset.info, options.column), resolveRow(dataset.info, options.row)]
    const tensor = await readTensor(dataset, name, row, context)
    if (!tensor) throw new UserError(`Row ${row} of "${name}" is null; choose another with --row`)
    print(EXPRESSIONS[options.emit](planRecipe(tensor, recipe), tensor))
  })
}
