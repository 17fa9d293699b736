import { type Field, Type } from 'apache-arrow'
import { DTYPES, elementsOf } from '../../core/tensor/dtype.ts'
import { picked, type Piece, piecesOf } from '../../dataset/batches.ts'
import type { Dataset, OpenFile } from '../../dataset/dataset.ts'
import { columnIn, scalesOf } from '../../dataset/rows.ts'
import { countBefore, type RowSelection, within } from '../../dataset/selection.ts'
import { type ArrayData, isValid } from '../../formats/arrow/array.ts'
import { rowBytes } from '../../formats/arrow/row.ts'
import type { Context } from '../../formats/context.ts'
import type { TensorColumn } from '../../formats/encodings/column.ts'
import { isLossyImage } from '../../formats/images/index.ts'
import type { FieldPath } from '../../formats/table.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import { withRecipes } from '../rules/view.ts'
import { arrange, type Origin } from './arrange.ts'
import type { ColumnEdit, ExportRequest } from './request.ts'
import type { ExportSpec } from './spec.ts'
import type { Warning } from './warnings.ts'

/** Enough to see past a blank first picture, and little enough for a dialog to wait on. */
const SAMPLE_BYTES = 2 ** 20
const SAMPLE_ROWS = 64

/** The warnings that need a look at the rows, so that they too come before the writing. */
export async function valueWarnings(
  dataset: Dataset,
  spec: ExportSpec,
  { edits }: ExportRequest,
  rows: RowSelection,
  context: Context,
): Promise<Warning[]> {
  const warnings: Warning[] = []
  const first = { ...rows, count: Math.min(rows.count, SAMPLE_ROWS) }
  for (const { name: column, type, changedRows, inPlace, rules } of spec.columns) {
    const edit = edits.find((one) => one.column === column)
    const start = inPlace && rules.length > 0 ? countBefore(rows, rules[0].ranges[0] ?? 0) : 0
    const edited = start < rows.count ? within(rows, rows.at(start), rows.at(start) + SAMPLE_ROWS) : first
    const recodes = type === 'image' && (changedRows > 0 || !inPlace)
    if (recodes && (await holdsLossy(dataset, column, edited, context))) warnings.push({ kind: 'jpeg', column })
    if (edit && (await castsFractions(dataset, edit, first, context))) warnings.push({ kind: 'zeros', column })
  }
  if (!TARGETS[spec.target].losesNullLists) return warnings
  for (const origin of arrange(await dataset.shards[0].open(context), spec).origins) {
    for (const path of fixedLists(origin))
      if (await hasNulls(dataset, path, rows, context)) warnings.push({ kind: 'nullRows', column: origin.field.name })
  }
  return warnings
}

async function firstPiece(
  dataset: Dataset,
  name: string,
  rows: RowSelection,
  context: Context,
): Promise<(Piece & { open: OpenFile; column: TensorColumn }) | null> {
  const { value: piece } = await piecesOf(dataset, rows, scalesOf([name]), context, SAMPLE_BYTES).next()
  if (!piece) return null
  const open = await dataset.shards[piece.shard].open(context)
  return { ...piece, open, column: columnIn(open, name, piece.file.location.name) }
}

async function holdsLossy(dataset: Dataset, name: string, rows: RowSelection, context: Context): Promise<boolean> {
  const piece = await firstPiece(dataset, name, rows, context)
  if (!piece?.column.cells) return false
  const { path, inSteps } = piece.column
  const search = (array: ArrayData): boolean =>
    array.offsets && array.values
      ? Array.from({ length: array.length }, (_, row) => rowBytes(array, row)).some(isLossyImage)
      : array.children.some(search)
  return search(await piece.open.table.read(inSteps ? path.slice(0, 1) : path, piece.start, piece.end, context))
}

async function castsFractions(
  dataset: Dataset,
  edit: ColumnEdit,
  rows: RowSelection,
  context: Context,
): Promise<boolean> {
  const { cast } = edit.recipe
  if (!cast || !['int', 'uint'].includes(DTYPES[cast].kind)) return false
  const uncast = await withRecipes(
    dataset,
    [{ ...edit, recipe: { ...edit.recipe, round: false, cast: 'float64' } }],
    context,
  )
  const piece = await firstPiece(uncast, edit.column, rows, context)
  let found = false
  for (const [run] of piece ? picked(await piece.column.read(piece.start, piece.end, context), piece.picks) : []) {
    for (const value of run.kind === 'tensors' ? elementsOf('float64', run.bytes) : []) {
      if (Math.abs(value) > 1) return false
      found ||= Math.abs(value % 1) > 0
    }
  }
  return found
}

/** The input's fields whose null rows would become null fixed-size lists. */
function fixedLists({ field, path, children, converted }: Origin): FieldPath[] {
  if (children) return field.type.typeId === Type.Struct ? children.flatMap(fixedLists) : []
  const find = ({ type }: Field, at: FieldPath): FieldPath[] => {
    if (type.typeId === Type.FixedSizeList) return [at]
    return type.typeId === Type.Struct
      ? type.children.flatMap((child: Field, index: number) => find(child, [...at, index]))
      : []
  }
  const found = find(field, path)
  return converted && found.length > 0 ? [path] : found
}

/** Reads only the files whose footers do not rule nulls out. */
async function hasNulls(dataset: Dataset, path: FieldPath, rows: RowSelection, context: Context): Promise<boolean> {
  for (const shard of dataset.shards) {
    const own = within(rows, shard.firstRow, shard.firstRow + shard.rows)
    if (own.count === 0) continue
    const { table } = await shard.open(context)
    if (!(await table.mayHaveNulls?.(path, context))) continue
    for await (const { start, end, picks, firstRow } of piecesOf(dataset, own, scalesOf([path]), context)) {
      context.onProgress?.({ label: 'Looking for null rows', done: firstRow, total: dataset.info.rows, unit: 'rows' })
      const array = await table.read(path, start, end, { signal: context.signal })
      for (let at = 0; array.validity && at < (picks ?? array).length; at++)
        if (!isValid(array, picks?.[at] ?? at)) return true
    }
  }
  return false
}
