import { UserError } from '../../core/errors.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import { checkComplete, fromFortran, nativeBytes, storedBytes } from '../arrays/header.ts'
import { NPY_MAGIC, npyHeaderSpan, parseNpyDict } from '../arrays/npy-header.ts'
import { rowBytes } from '../arrow/row.ts'
import { startsWith } from '../magic.ts'
import { declare, type Decoder, type Site } from './encoding.ts'
import { decodeEach, firstBytes } from './file-cells.ts'
import { checkRank } from './shapes.ts'
import { isBinary } from './storage.ts'

function decodeNpy(file: Uint8Array): Tensor {
  const { start, end } = npyHeaderSpan(file)
  const header = parseNpyDict(file.subarray(start, end))
  const { element, shape, fortran } = header
  if (element.kind === 'refused') throw new UserError(element.error)
  if (element.kind === 'text') throw new UserError('The array holds strings, not numbers')
  checkRank(shape.length)
  checkComplete(header, file.length - end)
  const bytes = nativeBytes(element, file.subarray(end, end + storedBytes(header)))
  const { dtype } = element
  // numpy picks the order for each cell, but a column has one permutation.
  return {
    dtype,
    shape,
    dimNames: null,
    permutation: null,
    bytes: fortran ? fromFortran(bytes, dtype, 1, shape) : bytes,
    valid: null,
  }
}

/** Each cell is a whole .npy file, as Petastorm's NdarrayCodec writes. */
export async function npyBytes(site: Site): Promise<Decoder | null> {
  if (!isBinary(site.field)) return null
  const first = firstBytes((await site.firstCell())?.cell)
  if (!startsWith(first, NPY_MAGIC)) return null
  return {
    declared: declare({ encoding: 'npy_bytes', dtype: decodeNpy(first).dtype }),
    decode: (cells, context) => decodeEach(cells, context, (row) => decodeNpy(rowBytes(cells, row))),
  }
}
