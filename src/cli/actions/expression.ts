import { EXPRESSIONS, type Library } from '../../core/codegen/expressions.ts'
import { UserError } from '../../core/errors.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import { readTensor, resolveRow } from '../../dataset/rows.ts'
import type { TypedEdit } from '../../jobs/export/edit-flags.ts'
import { withDataset } from '../run.ts'
import { printCode } from '../terminal.ts'
import { oneEdit, type RowOptions } from './extract.ts'

interface ExpressionOptions extends RowOptions {
  emit: Library
}

export async function printExpression(file: string, typed: TypedEdit[], options: ExpressionOptions): Promise<void> {
  await withDataset(file, options, async (dataset, context) => {
    const { column: name, recipe } = await oneEdit(dataset, typed, options)
    const row = resolveRow(dataset.info, options.row)
    const tensor = await readTensor(dataset, name, row, context)
    if (!tensor) throw new UserError(`Row ${row} of "${name}" is null; choose another with --row`)
    printCode(EXPRESSIONS[options.emit](planRecipe(tensor, recipe), tensor))
  })
}
