import { Int64 } from 'apache-arrow'
import { bytesOf } from '../../core/tensor/dtype.ts'
import type { ArrayData } from '../../formats/arrow/array.ts'
import type { Dataset, OpenFile } from '../../dataset/dataset.ts'
import type { Piece } from '../../dataset/batches.ts'
import { type RowSelection, within } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import type { IndexChange } from '../../formats/sidecars/change.ts'
import { type RangeIndex, rangeIndexOf } from '../../formats/sidecars/pandas.ts'

// pandas keeps a RangeIndex in the metadata alone, and numbers the rows from 0 if the file has another length.

const UNNAMED = '__index_level_0__'

/** What keeps each row's label: one change for each output file. None where the labels are just the rows' numbers. */
export async function planIndex(
  dataset: Dataset,
  rows: RowSelection,
  toFolder: boolean,
  context: Context,
): Promise<(IndexChange | undefined)[]> {
  const { info, shards } = dataset
  if (rows.count === info.rows && (toFolder || shards.length === 1)) return []
  const first = rangeIndexOf((await shards[0].open(context)).table)
  if (!first || (first.name === null && first.start === 0 && first.step === 1)) return []

  const labels: RowSelection[] = []
  for (const shard of shards) {
    const range = rangeIndexOf((await shard.open(context)).table)
    if (!range) return []
    const own = within(rows, shard.firstRow, shard.firstRow + shard.rows)
    labels.push({ count: own.count, at: (index) => labelOf(range, own.at(index) - shard.firstRow) })
  }
  const ranges = toFolder ? labels.map((own) => rangeOf([own])) : [rangeOf(labels)]
  if (ranges.every((range) => range !== undefined)) return ranges
  const { name } = first
  const field = typeof name === 'string' && !info.fields.some((other) => other.name === name) ? name : UNNAMED
  return ranges.map(() => ({ field }))
}

function labelOf({ start, step }: RangeIndex, row: number): number {
  return start + step * row
}

function rangeOf(lists: RowSelection[]): IndexChange | undefined {
  let start = 0
  let step = 1
  let count = 0
  for (const list of lists) {
    for (let index = 0; index < list.count; index++, count++) {
      const label = list.at(index)
      if (count === 0) start = label
      else if (count === 1) step = label - start
      if (step === 0 || label !== start + step * count) return undefined
    }
  }
  return { start, stop: start + step * count, step }
}

export function labelsOf({ table }: OpenFile, { start, end, picks }: Piece): ArrayData {
  const range = rangeIndexOf(table)!
  const length = picks?.length ?? end - start
  const labels = BigInt64Array.from({ length }, (_, at) => BigInt(labelOf(range, start + (picks?.[at] ?? at))))
  return { type: new Int64(), length, validity: null, values: bytesOf(labels), children: [] }
}
