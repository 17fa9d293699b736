import { Type } from 'apache-arrow'
import type { ArrayData } from '../../formats/arrow/array.ts'
import { concatArrays } from '../../formats/arrow/concat.ts'
import { takeRows } from '../../formats/arrow/take.ts'
import { fieldAt, isText } from '../../formats/arrow/types.ts'
import { childOf } from '../../formats/encodings/flat.ts'
import { inSlotsOf } from '../../formats/encodings/steps.ts'
import { childIndex, listItem } from '../../formats/encodings/storage.ts'
import type { Context } from '../../formats/context.ts'
import type { Table } from '../../formats/table.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { EncodedBatch, Writer } from '../../formats/writers/writer.ts'
import type { OpenFile } from '../../dataset/dataset.ts'
import { arrange, type Origin } from './arrange.ts'
import { convertColumn } from './convert-column.ts'
import { patchPictures } from './patch-pictures.ts'
import type { Piece } from '../../dataset/batches.ts'
import { labelsOf } from './pandas-index.ts'
import { mapIntegers, renumbered } from './renumber.ts'
import type { ExportSpec } from './spec.ts'

export interface BatchResult {
  encoded: EncodedBatch
  /** The columns that hold null fixed-size lists. */
  nullFixedLists: string[]
}

/** Reads, converts and encodes one batch. The same code runs in a pool worker and beside the open file. */
export async function encodeBatch(
  pieces: Piece[],
  spec: ExportSpec,
  writer: Writer,
  open: (piece: Piece) => Promise<OpenFile>,
  context: Context,
): Promise<BatchResult> {
  const parts: ArrayData[][] = []
  let origins: Origin[] = []
  let file: OpenFile | undefined
  for (const [index, piece] of pieces.entries()) {
    if (!file || piece.shard !== pieces[index - 1].shard) origins = arrange((file = await open(piece)), spec).origins
    const arrays: ArrayData[] = []
    for (const origin of origins) {
      const array = await readOrigin(file.table, origin, piece, spec, context)
      const counter = spec.counters?.find(({ name }) => name === origin.field.name)
      arrays.push(counter ? mapIntegers(array, counter.name, (value) => renumbered(value, counter.gaps)) : array)
    }
    if (spec.index && 'field' in spec.index) arrays.push(labelsOf(file, piece))
    parts.push(arrays)
  }
  const columns = parts[0].map((_, index) => concatArrays(parts.map((arrays) => arrays[index])))
  const nullFixedLists = origins
    .filter((_, index) => hasNullFixedLists(columns[index], false))
    .map(({ field }) => field.name)
  return { encoded: await writer.encode(columns, context), nullFixedLists }
}

/** `read` is the field where it has been read as part of one above it, and `steps` the list that it lies in. */
async function readOrigin(
  table: Table,
  origin: Origin,
  piece: Piece,
  spec: ExportSpec,
  context: Context,
  read?: ArrayData,
  steps?: ArrayData,
): Promise<ArrayData> {
  const readAt = async (path: Origin['path']): Promise<ArrayData> => {
    const array = await table.read(path, piece.start, piece.end, context)
    return piece.picks ? takeRows(array, piece.picks) : array
  }
  if (origin.converted?.plan.inPlace)
    return patchPictures(origin, { cells: read ?? (await readAt(origin.path)), steps }, piece, context)
  if (origin.converted) {
    const converted = await convertColumn(origin, piece, TARGETS[spec.target].bareArray ?? false, context)
    const array = steps ? inSlotsOf(steps, converted) : converted
    const { column, plan } = origin.converted
    if (plan.type !== 'image' || (plan.frames && !steps) || column.cells !== 'named pictures') return array
    // An image's file name is often all that identifies it.
    const index = childIndex(fieldAt(table.schema, origin.path), 'path')
    const names = read?.children[index] ?? (await readAt([...origin.path, index]))
    return isText(names.type)
      ? { ...array, children: array.children.with(1, { ...names, type: array.children[1].type }) }
      : array
  }
  const array = read ?? (await readAt(origin.path))
  if (!origin.children) return array
  const children: ArrayData[] = []
  const lists = listItem(origin.field) ? array : steps
  for (const child of origin.children) {
    const own = child.path
      .slice(origin.path.length)
      .reduce((parent, index, depth) => (depth === 0 ? parent.children[index] : childOf(parent, index)), array)
    children.push(await readOrigin(table, child, piece, spec, context, own, lists))
  }
  return { ...array, type: origin.field.type, children }
}

function hasNullFixedLists(array: ArrayData, underNull: boolean): boolean {
  const nulls = underNull || array.validity !== null
  if (array.type.typeId === Type.FixedSizeList && nulls) return true
  return array.children.some((child) => hasNullFixedLists(child, nulls && array.type.typeId === Type.Struct))
}
