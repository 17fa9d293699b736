import CRC32 from 'crc-32'
import { advice, UserError } from '../../core/errors.ts'
import { bytesOf } from '../../core/tensor/dtype.ts'
import type { IndexChange } from '../../formats/sidecars/change.ts'
import { digestOf } from '../../formats/sidecars/features.ts'
import type { Context } from '../../formats/context.ts'
import type { Codec } from '../../formats/table.ts'
import { createWriter } from '../../formats/writers/create.ts'
import { holdsPlainArrays, TARGETS } from '../../formats/writers/targets.ts'
import type { Dataset, DatasetInfo, OpenFile } from '../../dataset/dataset.ts'
import { findColumn } from '../../dataset/rows.ts'
import { arrange } from './arrange.ts'
import { changesNothing, type ColumnPlan, planColumn, STORES_LOGICAL } from './column-plan.ts'
import type { ColumnEdit, ExportRequest } from './request.ts'
import type { RowSelection } from '../../dataset/selection.ts'
import { selectRows } from './rows.ts'
import { planIndex } from './pandas-index.ts'
import { valueWarnings } from './value-warnings.ts'
import { isForDatasets, type Warning, warningsFor } from './warnings.ts'
import { decidingText, type ExportSpec } from './spec.ts'

export interface ExportPlan {
  spec: ExportSpec
  rows: RowSelection
  /** How many of the data set's rows are not among them. */
  leftOut: number
  request: ExportRequest
  /** For a folder, each shard's own `spec.index`. */
  indexes: (IndexChange | undefined)[]
  warnings: Warning[]
}

/** Works out the result, and refuses whatever can be known to fail before a byte is written. */
export async function planExport(
  dataset: Dataset,
  request: ExportRequest,
  context: Context,
  rows = selectRows(dataset.info, request.rows),
): Promise<ExportPlan> {
  const { info } = dataset
  const { target, drop: dropped = [] } = request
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
  const unknown = dropped.find((name) => !info.fields.some((field) => field.name === name))
  if (unknown !== undefined) throw new UserError(`There is no column "${unknown}" to leave out`)
  const partitions = request.folder ? info.partitions : []
  const drop = dropped.filter((name) => !partitions.includes(name))

  const indexes = holdsPlainArrays(target) ? [] : await planIndex(dataset, rows, request.folder ?? false, context)
  const changesValues = columns.length + drop.length > 0 || rows.count < info.rows
  const identity = changesValues
    ? digestOf(decidingText([columns, drop, rows.count < info.rows && [rows.count, checksumOf(rows)]]))
    : ''
  const spec: ExportSpec = {
    target,
    codec: chooseCodec(info.codec, request),
    columns,
    drop,
    partitions,
    index: indexes[0],
    identity,
  }
  const warnings: Warning[] = []
  if (TARGETS[target].namedArrays) {
    const { planArrays } = await import('./arrays/plan.ts')
    const { warnings: own, ...named } = await planArrays(
      dataset,
      spec,
      { rows, isFolder: request.folder ?? false },
      context,
    )
    spec.named = named
    warnings.push(...own)
  } else await createWriter(target, arrange(file, spec).schema, spec.codec, [])
  warnings.push(
    ...warningsFor(dataset, file, spec, request),
    ...(await valueWarnings(dataset, spec, request, rows, context)),
  )
  for (const { name, before, layout } of columns)
    if (layout.shape.includes(0) && !before.shape.includes(0))
      warnings.push(`The recipe leaves no element in the rows of "${name}". Check what it takes.`)
  if (drop.length < dropped.length)
    warnings.push("A column that is in the folders' names stays there. Only one file can leave it out.")
  if (rows.count === 0 && info.rows > 0) {
    const loading = isForDatasets(request, file) ? ', which Hugging Face datasets cannot load' : ''
    warnings.push(`No row of ${info.name} is chosen, so its output is empty${loading}.`)
  }
  return { spec, rows, leftOut: info.rows - rows.count, request, indexes, warnings }
}

function checksumOf(rows: RowSelection): number {
  const number = new Float64Array(1)
  const bytes = bytesOf(number)
  let checksum = 0
  for (let index = 0; index < rows.count; index++) {
    number[0] = rows.at(index)
    checksum = CRC32.buf(bytes, checksum)
  }
  return checksum
}

function completeEdits(
  info: DatasetInfo,
  file: OpenFile,
  { edits, target, folder }: ExportRequest,
): (ColumnEdit & { logical?: boolean })[] {
  const named = edits.map(({ column }) => findColumn(info, column).name)
  const twice = named.find((name, index) => named.indexOf(name) !== index)
  if (twice !== undefined) throw new UserError(`Column "${twice}" has two recipes`)
  const { bareArray, namedArrays, suffixes } = TARGETS[target]
  const asPlainArray = (edit: ColumnEdit): ColumnEdit & { logical: true } => {
    const what = `A ${suffixes[0]} file`
    if (edit.type)
      throw new UserError(
        `${what} holds ${bareArray ? 'a plain array' : 'plain arrays'}, so ${advice('--type does not apply', 'no type applies')}`,
      )
    if (edit.recipe.keepLogical) throw new UserError(`${what} ${STORES_LOGICAL}`)
    return { ...edit, type: 'fixed', logical: true }
  }
  if (namedArrays) return edits.map(asPlainArray)
  if (bareArray) {
    if (edits.length > 1) throw new UserError('A .npy file holds one column')
    return [asPlainArray(edits[0] ?? { column: findColumn(info).name, recipe: {} })]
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
