import { DataType } from 'apache-arrow'
import { advice, UserError } from '../../../core/errors.ts'
import type { DType } from '../../../core/tensor/dtype.ts'
import { formatNames } from '../../../core/text/format.ts'
import type { Dataset, OpenFile } from '../../../dataset/dataset.ts'
import type { RowSelection } from '../../../dataset/selection.ts'
import { extensionName } from '../../../formats/arrow/metadata.ts'
import { dtypeOf, fieldAt, isText } from '../../../formats/arrow/types.ts'
import { CONTAINERS } from '../../../formats/containers.ts'
import type { Context } from '../../../formats/context.ts'
import { elementDtype } from '../../../formats/encodings/storage.ts'
import { ENTRIES, FOREIGN_SCHEMAS } from '../../../formats/sidecars/schema-metadata.ts'
import type { FieldPath } from '../../../formats/table.ts'
import { TARGETS } from '../../../formats/writers/targets.ts'
import { tableFields } from '../../table/fields.ts'
import { type ColumnPlan, planColumn } from '../column-plan.ts'
import type { ExportSpec, NamedArray, NamedArrays } from '../spec.ts'

/** The file that holds the first of the rows. */
export function fileOfRows({ shards }: Dataset, rows: RowSelection, context: Context): Promise<OpenFile> {
  const shard = rows.count > 0 && shards.findLast(({ firstRow }) => firstRow <= rows.at(0))
  return (shard || shards[0]).open(context)
}

/** Every column as an array of its own. `spec.columns` are those with an edit. */
export async function planArrays(
  dataset: Dataset,
  { target, columns, drop, partitions }: ExportSpec,
  { rows, isFolder }: { rows: RowSelection; isFolder: boolean },
  context: Context,
): Promise<NamedArrays & { warnings: string[] }> {
  const { info } = dataset
  const { label, namedArrays } = TARGETS[target]
  const { table, columns: tensors } = await fileOfRows(dataset, rows, context)
  const isArrayFile = Boolean(CONTAINERS[info.format].arrays)
  const isWhole = isArrayFile && info.rowsAxis !== 'on' && (isFolder || info.rows === 1) && rows.count > 0
  const rowAxis = isWhole ? [] : [rows.count]
  const shapeColumns = new Set(tensors.map(({ shapePath }) => shapePath?.join()))

  const tensorArray = async (name: string): Promise<NamedArray> => {
    const plan: ColumnPlan =
      columns.find(
        (edited) => edited.name === name || tensors.some((part) => part.name === edited.name && part.partOf === name),
      ) ?? (await planColumn(dataset, { column: name, recipe: {}, type: 'fixed', logical: true }, rows, context))
    const { dtype, shape } = plan.layout
    return { kind: 'tensors', name: plan.name, dtype, shape: [...rowAxis, ...(shape as number[])], plan }
  }
  const plainArray = (name: string, path: FieldPath): NamedArray | null => {
    const stored = isWhole && info.format === target && table.stored?.arrays[path[0]]
    if (stored && stored.verbatim)
      return { kind: 'copy', name, shape: stored.shape, index: path[0], bytes: stored.verbatim.bytes }
    const field = fieldAt(table.schema, path)
    const dtype: DType | null = extensionName(field) ? elementDtype(field) : dtypeOf(field.type)
    if (table.unreadable.has(path[0])) return null
    if (dtype) return { kind: 'numbers', name, dtype, shape: rowAxis, path }
    const values = DataType.isDictionary(field.type) ? field.type.dictionary : field.type
    return namedArrays!.text && isText(values) ? { kind: 'text', name, shape: rowAxis, path } : null
  }

  const arrays: NamedArray[] = []
  const refused: string[] = []
  const leftOut: string[] = []
  for (const { name, path, shows } of await tableFields(dataset, context)) {
    const field = info.fields[path[0]]
    if (drop.includes(field.name) || partitions.includes(field.name) || shapeColumns.has(path.join())) continue
    const array = shows === 'text' ? plainArray(name, path) : await tensorArray(name)
    if (array) arrays.push(array)
    // Only a top-level field can be dropped, which would take these tensors along.
    else if (field.tensors.length > 0) leftOut.push(name)
    else if (!refused.includes(field.name)) refused.push(field.name)
  }
  if (refused.length > 0) {
    const why = info.badColumns.find(({ name }) => name === refused[0])?.error
    throw new UserError(
      `${formatNames(refused)} cannot be written as ${label}, which holds only arrays of numbers${namedArrays!.text ? ' or text' : ''}. ${advice('Leave out each such column with --drop', 'Leave out each such column under Columns')}${why ? `. ${why}` : ''}`,
    )
  }
  if (arrays.length === 0) throw new UserError('No column is left to export')

  const describesTable = (key: string): boolean =>
    !isArrayFile && (Object.hasOwn(ENTRIES, key) || FOREIGN_SCHEMAS.includes(key) || key.startsWith('ARROW:'))
  const metadata = [...table.schema.metadata].filter(([key]) => !describesTable(key))
  const warnings =
    leftOut.length > 0
      ? [
          `Only the tensors and numbers in ${formatNames([...new Set(leftOut.map((name) => name.split('.')[0]))])} are written.`,
        ]
      : []
  if (metadata.length > 0 && !namedArrays!.metadata)
    warnings.push(`A ${label} holds no metadata, so ${formatNames(metadata.map(([key]) => key))} will be left out.`)
  return { arrays, isWhole, metadata, warnings }
}
