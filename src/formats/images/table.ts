import { Field, Schema, Utf8 } from 'apache-arrow'
import { checkSize, LIMITS } from '../../core/limits.ts'
import type { ArrayData } from '../arrow/array.ts'
import { asValidity, packBits } from '../arrow/bitmap.ts'
import { concatBytes } from '../arrow/concat.ts'
import { fieldAt } from '../arrow/types.ts'
import { checkpoint, type Context } from '../context.ts'
import { listOffsets } from '../outputs/buffers.ts'
import { image } from '../outputs/image.ts'
import type { Table } from '../table.ts'

export interface PictureFile {
  path: string
  label: string | null
  bytes: number
  read(context: Context): Promise<Uint8Array>
}

/** As many as a browser asks of one server at a time. */
const FILES_AT_ONCE = 6
const TEXT = { dtype: 'string', _type: 'Value' }
const encoder = new TextEncoder()

function cellsOf({ type }: Field, cells: (Uint8Array | null)[]): ArrayData {
  const parts = cells.map((cell) => cell ?? new Uint8Array())
  return {
    type,
    length: cells.length,
    validity: asValidity(packBits(Uint8Array.from(cells, (cell) => Number(cell !== null))), cells.length),
    offsets: listOffsets(parts.map(({ length }) => [1, length])),
    values: concatBytes(parts),
    children: [],
  }
}

function bytesOf(files: PictureFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0)
}

async function contentsOf(files: PictureFile[], context: Context): Promise<Uint8Array[]> {
  checkSize(`The picture file ${files[0]?.path}`, bytesOf(files), LIMITS.tensorBytes)
  const contents: Uint8Array[] = []
  for (let first = 0; first < files.length; first += FILES_AT_ONCE) {
    await checkpoint(context)
    contents.push(...(await Promise.all(files.slice(first, first + FILES_AT_ONCE).map((file) => file.read(context)))))
  }
  return contents
}

/** A row for each file. The pictures are Hugging Face `Image` cells, so that an export holds the files as they are. */
export function pictureTable(files: PictureFile[], hasLabels: boolean): Table {
  const texts = hasLabels ? ['path', 'label'] : ['path']
  const features = { image: { _type: 'Image' }, ...Object.fromEntries(texts.map((name) => [name, TEXT])) }
  const storage = image.storage({ dtype: 'uint8', shape: [null, null], dimNames: null, permutation: null })
  const schema = new Schema(
    [new Field('image', storage, true), ...texts.map((name) => new Field(name, new Utf8(), true))],
    new Map([['huggingface', JSON.stringify({ info: { features } })]]),
  )
  const meanBytes = bytesOf(files) / files.length

  async function read(field: Field, rows: PictureFile[], context: Context): Promise<ArrayData> {
    if (field.name === 'bytes') return cellsOf(field, await contentsOf(rows, context))
    if (field.name === 'image') {
      const children = await Promise.all(storage.children.map((child: Field) => read(child, rows, context)))
      return { type: storage, length: rows.length, validity: null, children }
    }
    const values = rows.map(({ path, label }) => (field.name === 'path' ? path : label))
    return cellsOf(
      field,
      values.map((text) => (text === null ? null : encoder.encode(text))),
    )
  }
  return {
    format: 'images',
    codec: 'none',
    schema,
    rows: files.length,
    unreadable: new Map(),
    read: (path, start, end, context) => read(fieldAt(schema, path), files.slice(start, end), context),
    async weigh([index], row, _, until) {
      const pictureBytes = until === undefined ? meanBytes : bytesOf(files.slice(row, until)) / (until - row)
      return { end: files.length, bytesPerRow: index === 0 ? pictureBytes : files[0].path.length }
    },
  }
}
