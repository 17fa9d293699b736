import { Field, List, Schema, Uint8 } from 'apache-arrow'
import { LIMITS } from '../../core/limits.ts'
import type { ByteSource } from '../sources/source.ts'
import type { Table } from '../table.ts'
import { numberElement } from './header.ts'
import { arrayTable } from './table.ts'

const NAME = 'bytes'
const PIECE_BYTES = 2 ** 26

function inPieces(source: ByteSource): Table {
  const [element, rows] = [new Uint8(), Math.ceil(source.length / PIECE_BYTES)]
  const type = new List(new Field('item', element, true))
  return {
    format: 'raw',
    codec: 'none',
    schema: new Schema([new Field(NAME, type, false)]),
    rows,
    unreadable: new Map(),
    async read(_, start, end, context) {
      const first = Math.min(source.length, start * PIECE_BYTES)
      const values = await source.read(first, Math.min(source.length, end * PIECE_BYTES) - first, context)
      const offsets = Int32Array.from({ length: end - start + 1 }, (_, row) =>
        Math.min(row * PIECE_BYTES, values.length),
      )
      const bytes = { type: element, length: values.length, validity: null, values, children: [] }
      return { type, length: end - start, validity: null, offsets, children: [bytes] }
    },
    weigh: async () => ({ end: rows, bytesPerRow: PIECE_BYTES }),
  }
}

/** Any file as one row of bytes; one too large for a tensor, as rows of 64 MiB. */
export function openRaw(source: ByteSource): Table {
  if (source.length > LIMITS.tensorBytes) return inPieces(source)
  const array = {
    name: NAME,
    element: numberElement('uint8'),
    shape: [source.length],
    fortran: false,
    source,
    offset: 0,
  }
  return { ...arrayTable({ format: 'raw', codec: 'none' }, [array], {}), arrays: undefined }
}
