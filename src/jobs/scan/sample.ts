import type { SampledRow } from '../../core/doctor/survey.ts'
import { isConstant } from '../../core/doctor/values.ts'
import { byteLengthOf, type Run, tensorAt } from '../../core/tensor/tensor.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readRuns } from '../../dataset/rows.ts'
import type { RowSelection } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'

/** The rows that decide what a column's layout is. */
export const SURVEY = { rows: 32, bytes: 64 * 2 ** 20 }
const STRETCHES = 8

export interface Range {
  start: number
  end: number
}

/** `wanted` of the rows, in a few stretches spread from the first row to the last. */
export function spreadRanges(rows: number, wanted: number): Range[] {
  const count = Math.min(rows, wanted)
  const stretches = Math.min(STRETCHES, count)
  return Array.from({ length: stretches }, (_, index) => {
    const [before, through] = [index, index + 1].map((edge) => Math.floor((edge * count) / stretches))
    const skipped = stretches > 1 ? Math.floor((index * (rows - count)) / (stretches - 1)) : 0
    return { start: before + skipped, end: through + skipped }
  })
}

export function rowsIn(ranges: Range[]): RowSelection {
  return {
    count: ranges.reduce((count, { start, end }) => count + end - start, 0),
    at(index) {
      for (const { start, end } of ranges) {
        if (index < end - start) return start + index
        index -= end - start
      }
      return NaN
    },
  }
}

/** Reads rows one by one from the start of a range, until those with something to see fill the budget. */
export async function* rowsWithin(
  dataset: Dataset,
  column: string,
  { start, end }: Range,
  budget: { rows: number; bytes: number },
  context: Context,
): AsyncGenerator<{ row: number; run: Run }> {
  let { rows, bytes } = budget
  for (let row = start; row < end && rows > 0 && bytes > 0; row++) {
    const [run] = await readRuns(dataset, column, row, row + 1, context)
    yield { row, run }
    // Blank and null rows show nothing, so they use up little of the budget.
    const weight = run.kind !== 'tensors' ? 1 / 256 : isConstant(run, 0) ? 1 / 8 : 1
    rows -= weight
    bytes -= run.kind === 'tensors' ? weight * byteLengthOf(run) : 0
  }
}

export function sampled({ row, run }: { row: number; run: Run }): SampledRow[] {
  return run.kind === 'tensors' ? [{ row, tensor: tensorAt(run, 0) }] : []
}

/** Rows from all over the ranges. Each range is entered once, since getting there may take a scan. */
export async function sampleRanges(
  dataset: Dataset,
  column: string,
  ranges: Range[],
  context: Context,
): Promise<SampledRow[]> {
  const budget = { rows: SURVEY.rows / ranges.length, bytes: SURVEY.bytes / ranges.length }
  const sample: SampledRow[] = []
  for (const range of ranges) {
    for await (const read of rowsWithin(dataset, column, range, budget, context)) sample.push(...sampled(read))
  }
  return sample
}
