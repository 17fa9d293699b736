import { UserError } from '../../core/errors.ts'
import type { Run, Tensor } from '../../core/tensor/tensor.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import { rowBytes } from '../arrow/row.ts'
import { checkpoint, type Context } from '../context.ts'
import { addNullRow } from './run-builder.ts'

// For encodings in which each cell is a whole file, with its own shape and dtype.

/** A row for which `decodeRow` throws a UserError is invalid. */
export async function decodeEach(
  cells: ArrayData,
  context: Context,
  decodeRow: (row: number) => Tensor | null | Promise<Tensor | null>,
): Promise<Run[]> {
  const runs: Run[] = []
  for (let row = 0; row < cells.length; row++) {
    await checkpoint(context)
    try {
      const tensor = isValid(cells, row) ? await decodeRow(row) : null
      if (tensor) runs.push({ ...tensor, kind: 'tensors', count: 1 })
      else addNullRow(runs)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      runs.push({ kind: 'invalid', count: 1, error: error.message })
    }
  }
  return runs
}

/** Empty for a null cell or none. */
export function firstBytes(cell: ArrayData | undefined): Uint8Array {
  return cell && isValid(cell, 0) ? rowBytes(cell, 0) : new Uint8Array()
}
