import { LRUCache } from 'lru-cache'
import { UserError } from '../core/errors.ts'
import { type Run, type Tensor, tensorAt } from '../core/tensor/tensor.ts'
import type { Dataset, Reader } from '../dataset/dataset.ts'
import { invalidRow, readTensor } from '../dataset/rows.ts'
import type { Context } from '../formats/context.ts'
import { openWebSource } from '../formats/sources/open.ts'
import { applyRules, type RowRule } from '../jobs/rules/apply.ts'

/** The page chooses the id when it opens a data set, and never uses one twice. */
export interface OfDataset {
  dataset: number
}

export interface Cell extends OfDataset {
  column: string
  row: number
  /** Without them, the row as it is stored. */
  rules?: RowRule[]
}

export const host: Reader = { openSource: openWebSource }

const CACHE_BYTES = 192 * 2 ** 20
const ENTRY_BYTES = 512

type ReadCell = (cell: Cell, context: Context) => Promise<Tensor | null>

const datasets = new Map<number, Dataset>()
const readers = new Map<number, ReadCell>()

/** One for all data sets, so that memory does not grow with their number. */
const tensors = new LRUCache<string, { tensor: Tensor | null }>({
  maxSize: CACHE_BYTES,
  // Capped, so that the cache holds two tensors however large they are.
  sizeCalculation: ({ tensor }) => Math.min(ENTRY_BYTES + (tensor?.bytes.buffer.byteLength ?? 0), CACHE_BYTES / 3),
})

/** With `read`, its cells are worked out by that, as a comparison's are. */
export function keepDataset(id: number, dataset: Dataset, read?: ReadCell): void {
  datasets.set(id, dataset)
  if (read) readers.set(id, read)
}

export function datasetOf({ dataset: id }: OfDataset): Dataset {
  const dataset = datasets.get(id)
  if (!dataset) throw new UserError('The file is no longer open. Open it again')
  return dataset
}

export async function closeDataset(id: number): Promise<void> {
  const dataset = datasets.get(id)
  datasets.delete(id)
  readers.delete(id)
  for (const key of [...tensors.keys()].filter((cached) => cached.startsWith(`${id} `))) tensors.delete(key)
  await dataset?.close()
}

/** The last repair of each cached row, which goes when the row does. */
const repaired = new WeakMap<Tensor, { key: string; tensor: Tensor }>()

/** Null for a null row. */
export async function cachedTensor(cell: Cell, context: Context): Promise<Tensor | null> {
  const { column, row, rules = [] } = cell
  const stored = await storedTensor(cell, context)
  if (!stored || rules.length === 0) return stored
  const key = JSON.stringify(rules)
  if (repaired.get(stored)?.key !== key) {
    const [run] = throughRules([{ ...stored, kind: 'tensors', count: 1 }], rules)
    if (run.kind !== 'tensors') throw invalidRow(column, row, run.kind === 'invalid' ? run.error : 'It is null')
    repaired.set(stored, { key, tensor: tensorAt(run, 0) })
  }
  return repaired.get(stored)!.tensor
}

/** Rows that all go through the same rules. */
export function throughRules(runs: Run[], rules: RowRule[] = []): Run[] {
  const everywhere = rules.map((rule) => ({ ...rule, ranges: [0, Infinity] }))
  return applyRules(runs, 0, everywhere)
}

async function storedTensor(cell: Cell, context: Context): Promise<Tensor | null> {
  const { dataset, column, row } = cell
  const key = `${dataset} ${row} ${column}`
  const entry = tensors.get(key) ?? {
    tensor: await (readers.get(dataset)?.(cell, context) ?? readTensor(datasetOf(cell), column, row, context)),
  }
  tensors.set(key, entry)
  return entry.tensor
}
