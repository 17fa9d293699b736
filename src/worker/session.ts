import { LRUCache } from 'lru-cache'
import { UserError } from '../core/errors.ts'
import type { Tensor } from '../core/tensor/tensor.ts'
import type { Context } from '../formats/context.ts'
import type { Dataset } from '../dataset/dataset.ts'
import { readTensor } from '../dataset/rows.ts'

export interface Cell {
  column: string
  row: number
}

const CACHE_BYTES = 192 * 2 ** 20
const ENTRY_BYTES = 512

interface Open {
  dataset: Dataset
  tensors: LRUCache<string, { tensor: Tensor | null }>
}

/** The open data set and the tensors lately read from it. */
let open: Open | null = null

function current(): Open {
  if (!open) throw new UserError('No file is open')
  return open
}

export function currentDataset(): Dataset {
  return current().dataset
}

export async function replaceDataset(dataset: Dataset | null): Promise<void> {
  const previous = open
  open = dataset && {
    dataset,
    tensors: new LRUCache({
      maxSize: CACHE_BYTES,
      // Capped, so that the cache holds two tensors however large they are.
      sizeCalculation: ({ tensor }) => Math.min(ENTRY_BYTES + (tensor?.bytes.buffer.byteLength ?? 0), CACHE_BYTES / 3),
    }),
  }
  await previous?.dataset.close()
}

/** Null for a null row. */
export async function cachedTensor({ column, row }: Cell, context: Context): Promise<Tensor | null> {
  const { dataset, tensors } = current()
  const key = `${row} ${column}`
  const entry = tensors.get(key) ?? { tensor: await readTensor(dataset, column, row, context) }
  tensors.set(key, entry)
  return entry.tensor
}
