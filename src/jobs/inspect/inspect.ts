import { UserError } from '../../core/errors.ts'
import { gather } from '../../core/kernels/gather.ts'
import { elementCount, type Tensor, tensorAt } from '../../core/tensor/tensor.ts'
import { formatCount, formatShape } from '../../core/text/format.ts'
import { makeView, transpose } from '../../core/tensor/view.ts'
import { cellText } from '../../formats/arrow/cell-text.ts'
import type { Context } from '../../formats/context.ts'
import { type BadColumn, type ColumnInfo, mainColumns } from '../../formats/encodings/column.ts'
import { uniqueNames } from '../../formats/encodings/find-columns.ts'
import type { Format } from '../../formats/table.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readShapes, scanField, scanRuns } from '../../dataset/rows.ts'

export interface RowDigest {
  shape: number[]
  sha256: string
  logicalShape: number[]
  logicalSha256: string
}

export interface InspectedColumn extends Pick<
  ColumnInfo,
  'name' | 'encoding' | 'dtype' | 'shape' | 'dimNames' | 'permutation'
> {
  /** Of a row, in logical order, where the file stores them. */
  strides?: number[]
  /** Of the first element in its storage. */
  offset?: number
  rows?: (RowDigest | null)[]
}

/** The JSON of `stridescope inspect`, which people script against. */
export interface Inspection {
  format: Format
  rows: number
  fields: string[]
  columns: InspectedColumn[]
  badColumns: BadColumn[]
  head?: Record<string, string>[]
}

/** Gives the digest in hexadecimal. The host supplies it, as Web Crypto would cost a promise for every row. */
export type Sha256 = (bytes: Uint8Array) => string

/** A larger tensor shows as its type and shape. */
const SHOWN_ELEMENTS = 32

function digestOf({ dtype, shape, permutation, bytes }: Tensor, sha256: Sha256): RowDigest {
  const logical = transpose(makeView(dtype, shape), permutation)
  const physical = sha256(bytes)
  const logicalSha256 = permutation ? sha256(gather(bytes, logical)) : physical
  return { shape, sha256: physical, logicalShape: logical.shape, logicalSha256 }
}

async function digestRows(
  dataset: Dataset,
  column: string,
  sha256: Sha256,
  context: Context,
): Promise<(RowDigest | null)[]> {
  const rows: (RowDigest | null)[] = []
  for await (const { runs } of scanRuns(dataset, column, context)) {
    for (const run of runs) {
      if (run.kind === 'invalid') throw new UserError(`Row ${formatCount(rows.length)} is invalid. ${run.error}`)
      for (let index = 0; index < run.count; index++) {
        rows.push(run.kind === 'null' ? null : digestOf(tensorAt(run, index), sha256))
      }
    }
  }
  return rows
}

async function plainTexts(
  dataset: Dataset,
  index: number,
  start: number,
  end: number,
  context: Context,
): Promise<string[]> {
  const texts: string[] = []
  for await (const { array, field } of scanField(dataset, [index], start, end, context)) {
    for (let row = 0; row < array.length; row++) texts.push(cellText(array, row, field))
  }
  return texts
}

async function fieldTexts(dataset: Dataset, index: number, count: number, context: Context): Promise<string[]> {
  const { name, tensors } = dataset.info.fields[index]
  const column = dataset.info.columns.find((candidate) => candidate.name === name && tensors.includes(name))
  if (!column || column.cells === 'bytes') return plainTexts(dataset, index, 0, count, context)
  const texts: string[] = []
  for (const [row, shape] of (await readShapes(dataset, name, 0, count, context)).entries()) {
    if (shape && elementCount(shape) > SHOWN_ELEMENTS) texts.push(`${column.dtype} ${formatShape(shape)}`)
    else texts.push(...(await plainTexts(dataset, index, row, row + 1, context)))
  }
  return texts
}

async function headOf(dataset: Dataset, count: number, context: Context): Promise<Record<string, string>[]> {
  const names = uniqueNames(dataset.info.fields.map(({ name }) => name))
  const columns: string[][] = []
  for (const index of names.keys()) {
    try {
      columns.push(await fieldTexts(dataset, index, count, context))
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      columns.push(Array<string>(count).fill(`(cannot be read: ${error.message})`))
    }
  }
  return Array.from({ length: count }, (_, row) =>
    Object.fromEntries(names.map((name, index) => [name, columns[index][row]])),
  )
}

/** With `sha256`, reads every row, and a column that turns out to be invalid moves to `badColumns`. */
export async function inspect(
  dataset: Dataset,
  { head, sha256 }: { head?: number; sha256?: Sha256 },
  context: Context,
): Promise<Inspection> {
  const { format, rows, fields, rowsAxis } = dataset.info
  const [columns, badColumns]: [InspectedColumn[], BadColumn[]] = [[], [...dataset.info.badColumns]]
  for (const { name, encoding, dtype, shape, dimNames, permutation, saved } of mainColumns(dataset.info.columns)) {
    const stored = saved && { strides: saved.strides.slice(Number(rowsAxis === 'on')), offset: saved.offset }
    try {
      const digests = sha256 && { rows: await digestRows(dataset, name, sha256, context) }
      columns.push({ name, encoding, dtype, shape, dimNames, permutation, ...stored, ...digests })
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      badColumns.push({ name, error: error.message })
    }
  }
  const inspection = { format, rows, fields: fields.map(({ name }) => name), columns, badColumns }
  return head === undefined ? inspection : { ...inspection, head: await headOf(dataset, Math.min(head, rows), context) }
}
