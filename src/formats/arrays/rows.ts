import type { SavedView } from '../../core/memory/format.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { checkpoint, type Context } from '../context.ts'
import { type ByteSource, memorySource } from '../sources/source.ts'
import { type ArrayHeader, storedBytes } from './header.ts'

/** One array of a file, and where its elements are. */
export interface StoredArray extends ArrayHeader {
  name: string
  source: ByteSource
  offset: number
  /** Set where the source is a storage, of which the array may be any view. */
  view?: SavedView
  /** The part of the source that a file of the same format can take over, though it cannot be read as a tensor. */
  verbatim?: { offset: number; bytes: number; type?: string }
}

export function refusedArray(name: string, error: string): StoredArray {
  const source = memorySource(new Uint8Array())
  return { name, element: { kind: 'refused', error, size: 0 }, shape: [], fortran: false, source, offset: 0 }
}

const BLOCK_BYTES = 2 ** 22
/** Reading through a gap up to this size is quicker than another read. */
const [LOCAL_GAP, REMOTE_GAP] = [2 ** 16, 2 ** 20]

export function readWhole(array: StoredArray, context: Context): Promise<Uint8Array> {
  return array.source.read(array.offset, storedBytes(array), context)
}

/** In Fortran order the first index varies fastest, so the file has a line for each element of a row. */
async function readFortranRows(array: StoredArray, start: number, end: number, context: Context): Promise<Uint8Array> {
  const {
    source,
    offset,
    shape,
    element: { size },
  } = array
  const [lines, lineBytes, wanted] = [elementCount(shape.slice(1)), shape[0] * size, (end - start) * size]
  const linesAtOnce =
    lineBytes - wanted > (source.remote ? REMOTE_GAP : LOCAL_GAP) ? 1 : Math.ceil(BLOCK_BYTES / lineBytes)
  const rows = new Uint8Array(lines * wanted)
  for (let first = 0; first < lines && wanted > 0; first += linesAtOnce) {
    await checkpoint(context)
    context.onProgress?.({
      label: 'Gathering rows in Fortran order',
      done: first * lineBytes,
      total: lines * lineBytes,
      unit: 'bytes',
    })
    const count = Math.min(linesAtOnce, lines - first)
    const block = await source.read(
      offset + first * lineBytes + start * size,
      (count - 1) * lineBytes + wanted,
      context,
    )
    for (let row = 0; row < end - start; row++) {
      let to = (row * lines + first) * size
      for (let line = 0, from = row * size; line < count; line++, from += lineBytes) {
        for (let byte = 0; byte < size; byte++) rows[to++] = block[from + byte]
      }
    }
  }
  return rows
}

/** The stored elements of `array[start:end]`, a row after another. Each row keeps the array's order. */
export function readRows(array: StoredArray, start: number, end: number, context: Context): Promise<Uint8Array> {
  if (array.fortran) return readFortranRows(array, start, end, context)
  const rowBytes = elementCount(array.shape.slice(1)) * array.element.size
  return array.source.read(array.offset + start * rowBytes, (end - start) * rowBytes, context, context.allocate)
}
