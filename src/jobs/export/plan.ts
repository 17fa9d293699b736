import { UserError } from '../../core/errors.ts'
import type { Context } from '../../formats/context.ts'
import type { Codec } from '../../formats/table.ts'
import { createWriter } from '../../formats/writers/create.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { Dataset, DatasetInfo, OpenFile } from '../../dataset/dataset.ts'
import { findColumn } from '../../dataset/rows.ts'
import { arrange } from './arrange.ts'
import { changesNothing, type ColumnPlan, planColumn } from './column-plan.ts'
import type { ColumnEdit, ExportRequest } from './request.ts'
import type { RowSelection } from '../../dataset/selection.ts'
import { selectRows } from './rows.ts'
import { warningsFor } from './warnings.ts'
import type { ExportSpec } from './spec.ts'

export interface ExportPlan {
  spec: ExportSpec
  rows: RowSelection
  /** What the user should know about a result that is nonetheless correct. */
  warnings: string[]
}

/** Works out the result, and refuses whatever can be known to fail before a byte is written. */
export async function planExport(dataset: Dataset, request: ExportRequest, context: Context): Promise<ExportPlan> {
  const { info } = dataset
  const { target, drop = [] } = request
  const rows = selectRows(info, request.rows)
  const file = await dataset.shards[0].open(context)

  const columns: ColumnPlan[] = []
  const edits = completeEdits(info, file, request)
  for (const edit of edits) {
    const column = await planColumn(dataset, edit, rows, context).catch((error: unknown) => {
      const isUnnamed = error instanceof UserError && edits.length > 1 && !error.message.includes(`"${edit.column}"`)
      throw isUnnamed ? new UserError(`Column "${edit.column}": ${error.message}`) : error
    })
    if (!changesNothing(column)) columns.push(column)
  }
  const unknown = drop.find((name) => !info.fields.some((field) => field.name === name))
  if (unknown !== undefined) throw new UserError(`There is no column "${unknown}" to leave out`)
  const partitions = request.folder ? info.partitions : []

  const identity = JSON.stringify([columns, drop, rows.count, rows.count && rows.at(0)])
  const spec = { target, codec: chooseCodec(info.codec, request), columns, drop, partitions, identity }
  await createWriter(target, arrange(file, spec).schema, spec.codec, [])
  return { spec, rows, warnings: warningsFor(dataset, file, spec, request) }
}

function completeEdits(
  info: DatasetInfo,
  file: OpenFile,
  { edits, target, folder }: ExportRequest,
): (ColumnEdit & { logical?: boolean })[] {
  const named = edits.map(({ column }) => findColumn(info, column).name)
  const twice = named.find((name, index) => named.indexOf(name) !== index)
  if (twice !== undefined) throw new UserError(`Column "${twice}" has two recipes`)
  if (target === 'npy') {
    if (edits.length > 1) throw new UserError('A .npy file holds one column')
    const edit = edits[0] ?? { column: findColumn(info).name, recipe: {} }
    if (edit.type) throw new UserError('A .npy file holds a plain array, so --type does not apply')
    if (edit.recipe.keepLogical)
      throw new UserError('A .npy file stores logical order, so it cannot honour --keep-logical')
    return [{ ...edit, type: 'fixed', logical: true }]
  }
  // Shards that each fix another shape can share one file only as a variable-shape column.
  const differs = ({ name, shape }: OpenFile['columns'][number]): boolean =>
    shape !== null && info.columns.some((column) => column.name === name && column.shape === null)
  const merged = folder ? [] : file.columns.filter((column) => differs(column) && !named.includes(column.name))
  return [...edits, ...merged.map(({ name }) => ({ column: name, recipe: {} }))]
}

function chooseCodec(input: Codec, { target, codec }: ExportRequest): Codec {
  const allowed = TARGETS[target].codecs as Codec[]
  if (codec && !allowed.includes(codec)) {
    throw new UserError(`${TARGETS[target].label} cannot be written with ${codec}; use ${allowed.join(', ')}`)
  }
  return codec ?? [input, 'zstd' as const].find((name) => allowed.includes(name)) ?? 'none'
}
