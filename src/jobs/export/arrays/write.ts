import { makeZip } from 'client-zip'
import { UserError } from '../../../core/errors.ts'
import { bytesOf, itemSize } from '../../../core/tensor/dtype.ts'
import { elementCount } from '../../../core/tensor/tensor.ts'
import { formatCount } from '../../../core/text/format.ts'
import { BATCH_BYTES, piecesOf } from '../../../dataset/batches.ts'
import type { Dataset } from '../../../dataset/dataset.ts'
import { columnIn, scalesOf } from '../../../dataset/rows.ts'
import type { RowSelection } from '../../../dataset/selection.ts'
import { npyHeader, npyHeaderOf } from '../../../formats/arrays/npy-header.ts'
import { safetensorsType } from '../../../formats/arrays/safetensors.ts'
import type { ArrayData } from '../../../formats/arrow/array.ts'
import { unpackBits } from '../../../formats/arrow/bitmap.ts'
import { resolveRow, rowBytes } from '../../../formats/arrow/row.ts'
import { takeRows } from '../../../formats/arrow/take.ts'
import { checkpoint, type Context } from '../../../formats/context.ts'
import { safetensorsHeader } from '../../../formats/writers/safetensors.ts'
import { convertRows } from '../convert-column.ts'
import type { Sink } from '../sink.ts'
import type { ExportSpec, NamedArray } from '../spec.ts'
import { fileOfRows } from './plan.ts'

// These containers hold one array after another, so they are written a column at a time.

interface Job {
  dataset: Dataset
  rows: RowSelection
  context: Context
}

type Of<Kind extends NamedArray['kind']> = Extract<NamedArray, { kind: Kind }>

/** Only for the estimate and the progress: a text's true width is not known until it is read. */
const TEXT_BYTES = 64
const TEXTS_AT_ONCE = 4096
/** The earliest that a zip can hold, as numpy writes, so that the same arrays give the same bytes. */
const NO_DATE = new Date(1980, 0, 1)
const decoder = new TextDecoder('utf-8', { ignoreBOM: true })

export function arrayBytes(array: NamedArray): number {
  if (array.kind === 'copy') return array.bytes
  return elementCount(array.shape) * (array.kind === 'text' ? TEXT_BYTES : itemSize(array.dtype))
}

async function* cellsOf(
  { dataset, rows, context }: Job,
  { name, path }: Of<'numbers' | 'text'>,
): AsyncGenerator<ArrayData> {
  for await (const { shard, start, end, picks, firstRow } of piecesOf(dataset, rows, scalesOf([path]), context)) {
    const read = await (await dataset.shards[shard].open(context)).table.read(path, start, end, context)
    const cells = picks ? takeRows(read, picks) : read
    for (let row = 0; (cells.validity || cells.dictionary) && row < cells.length; row++) {
      if (resolveRow(cells, row)) continue
      throw new UserError(
        `Column "${name}", row ${formatCount(firstRow + (picks?.[row] ?? row))}: An array cannot hold a null`,
      )
    }
    yield cells
  }
}

async function* textsOf(job: Job, array: Of<'text'>): AsyncGenerator<number[][]> {
  for await (const cells of cellsOf(job, array)) {
    for (let first = 0; first < cells.length; first += TEXTS_AT_ONCE) {
      yield Array.from({ length: Math.min(TEXTS_AT_ONCE, cells.length - first) }, (_, row) =>
        Array.from(decoder.decode(rowBytes(...resolveRow(cells, first + row)!)), (letter) => letter.codePointAt(0)!),
      )
    }
  }
}

/** A whole .npy file. numpy pads every string to the longest, so the column is read twice. */
async function* textFile(job: Job, array: Of<'text'>): AsyncGenerator<Uint8Array> {
  let width = 1
  for await (const texts of textsOf(job, array)) for (const text of texts) width = Math.max(width, text.length)
  yield npyHeaderOf(`<U${width}`, array.shape)
  const atOnce = Math.ceil(BATCH_BYTES / (4 * width))
  for await (const texts of textsOf(job, array)) {
    while (texts.length > 0) {
      const some = texts.splice(0, atOnce)
      const points = new Uint32Array(some.length * width)
      some.forEach((text, row) => points.set(text, row * width))
      yield bytesOf(points)
    }
  }
}

async function* elementsOf(job: Job, array: Of<'tensors' | 'numbers' | 'copy'>): AsyncGenerator<Uint8Array> {
  const { dataset, rows, context } = job
  if (array.kind === 'numbers') {
    for await (const { values, length } of cellsOf(job, array))
      yield array.dtype === 'bool' ? unpackBits(values!, length) : values!
  } else if (array.kind === 'copy') {
    const { source, verbatim } = (await fileOfRows(dataset, rows, context)).table.stored!.arrays[array.index]
    for (let at = 0; at < array.bytes; at += BATCH_BYTES)
      yield await source.read(verbatim!.offset + at, Math.min(BATCH_BYTES, array.bytes - at), context)
  } else {
    const { name, plan } = array
    for await (const piece of piecesOf(
      dataset,
      rows,
      scalesOf([name]),
      context,
      BATCH_BYTES / Math.max(1, plan.growth),
    )) {
      const column = columnIn(await dataset.shards[piece.shard].open(context), name, piece.file.location.name)
      for (const run of (await convertRows({ column, plan }, piece, true, context)).rows)
        if (run.kind === 'tensors') yield run.bytes
    }
  }
}

async function* npyMember(job: Job, array: NamedArray): AsyncGenerator<Uint8Array> {
  if (array.kind === 'text') return yield* textFile(job, array)
  if (array.kind !== 'copy') yield npyHeader(array.dtype, array.shape)
  yield* elementsOf(job, array)
}

/** Returns the file's size. */
export async function writeArrays(
  dataset: Dataset,
  { spec, rows }: { spec: ExportSpec; rows: RowSelection },
  sink: Sink,
  outer: Context,
): Promise<number> {
  const { arrays, metadata } = spec.named!
  const job = { dataset, rows, context: { signal: outer.signal } }
  const total = arrays.reduce((sum, array) => sum + arrayBytes(array), 0)
  let bytes = 0
  const write: Sink = async (chunks) => {
    await sink(chunks)
    await checkpoint(job.context)
    for (const chunk of chunks) bytes += chunk.length
    outer.onProgress?.({ label: 'Writing', done: Math.min(bytes, total), total, unit: 'bytes' })
  }
  if (spec.target === 'npz') {
    const members = arrays.map((array) => ({
      name: `${array.name}.npy`,
      lastModified: NO_DATE,
      input: npyMember(job, array),
    }))
    await makeZip(members).pipeTo(new WritableStream({ write: (chunk) => write([chunk]) }))
    return bytes
  }
  const stored = (await fileOfRows(dataset, rows, job.context)).table.stored?.arrays
  const entries = (arrays as Of<'tensors' | 'numbers' | 'copy'>[]).map((array) => {
    const type = array.kind === 'copy' ? stored![array.index].verbatim!.type! : safetensorsType(array.dtype)
    return { ...array, type, bytes: arrayBytes(array) }
  })
  const { header, order } = safetensorsHeader(entries, metadata)
  await write([header])
  for (const array of order) for await (const chunk of elementsOf(job, array)) await write([chunk])
  return bytes
}
