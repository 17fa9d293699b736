import type { Library } from '../../core/codegen/expressions.ts'
import { resolveRow } from '../../dataset/rows.ts'
import type { TypedEdit } from '../../jobs/export/edit-flags.ts'
import { columnExpression } from '../../jobs/script/expression.ts'
import { withDataset } from '../run.ts'
import { printCode } from '../terminal.ts'
import { oneEdit, type RowOptions } from './extract.ts'

interface ExpressionOptions extends RowOptions {
  emit: Library
}

export async function printExpression(file: string, typed: TypedEdit[], options: ExpressionOptions): Promise<void> {
  await withDataset(file, options, async (dataset, context) => {
    const edit = await oneEdit(dataset, typed, options)
    const row = resolveRow(dataset.info, options.row)
    printCode(await columnExpression(dataset, edit, { library: options.emit, row }, context))
  })
}
