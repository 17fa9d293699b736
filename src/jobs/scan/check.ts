import { Examination } from '../../core/doctor/examination.ts'
import type { Diagnosis } from '../../core/doctor/finding.ts'
import { type SampledRow, surveyRows } from '../../core/doctor/survey.ts'
import { isConstant } from '../../core/doctor/values.ts'
import { byteLengthOf, type Run, tensorAt } from '../../core/tensor/tensor.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readRuns, scanRuns } from '../../dataset/rows.ts'

const MiB = 2 ** 20
/** The rows that decide what the column's layout is. */
const SURVEY = { rows: 32, bytes: 64 * MiB }
const STRETCHES = 8
/** What the page reads unasked: all of a small data set, else only its first rows, which need no search. */
const GLIMPSE = { wholeBytes: 32 * MiB, wholeRows: 256, bytes: MiB, rows: 64 }
/** Rows are examined this many at a time between checkpoints, since a suspect one takes milliseconds. */
const ROWS_AT_A_TIME = 64

export interface ColumnReport extends Diagnosis {
  name: string
  rowsRead: number
}

interface Range {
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

/** Reads rows one by one from the start of a range, until those with something to see fill the budget. */
async function* rowsWithin(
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

function sampled({ row, run }: { row: number; run: Run }): SampledRow[] {
  return run.kind === 'tensors' ? [{ row, tensor: tensorAt(run, 0) }] : []
}

/** Rows from all over the ranges. Each range is entered once, since getting there may take a scan. */
async function sampleRanges(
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

function* slicesOf(run: Run): Generator<Run> {
  if (run.kind !== 'tensors' || run.count <= ROWS_AT_A_TIME) return yield run
  const [size, elements] = [byteLengthOf(run), run.valid ? run.valid.length / run.count : 0]
  for (let first = 0; first < run.count; first += ROWS_AT_A_TIME) {
    const last = Math.min(run.count, first + ROWS_AT_A_TIME)
    const valid = run.valid?.subarray(first * elements, last * elements) ?? null
    yield { ...run, count: last - first, bytes: run.bytes.subarray(first * size, last * size), valid }
  }
}

/** Checks every row of a column, or `sample` rows spread over it. */
export async function checkColumn(
  dataset: Dataset,
  name: string,
  context: Context,
  sample = Infinity,
): Promise<ColumnReport> {
  const { rows } = dataset.info
  const ranges = spreadRanges(rows, sample)
  const surveyed = await sampleRanges(dataset, name, ranges, context)
  const examination = new Examination(surveyRows(surveyed))

  const [label, total] = [`Checking ${name}`, Math.min(rows, sample)]
  let done = 0
  for (const range of ranges) {
    for await (const { firstRow, runs } of scanRuns(dataset, name, { signal: context.signal }, range)) {
      context.onProgress?.({ label, done, total, unit: 'rows' })
      let row = firstRow
      for (const run of runs.flatMap((whole) => [...slicesOf(whole)])) {
        await checkpoint(context)
        examination.add(run, row)
        row += run.count
      }
      done += row - firstRow
    }
  }
  return { name, rowsRead: done, ...examination.finish() }
}

/** A quick check that reads little, for a column that has just been opened. */
export async function glimpseColumn(dataset: Dataset, name: string, context: Context): Promise<ColumnReport> {
  const { rows, bytes } = dataset.info
  const isSmall = bytes <= GLIMPSE.wholeBytes
  const budget = isSmall ? { rows: GLIMPSE.wholeRows, bytes: GLIMPSE.wholeBytes } : GLIMPSE
  const read: { row: number; run: Run }[] = []
  for await (const one of rowsWithin(dataset, name, { start: 0, end: rows }, budget, context)) read.push(one)
  const shown = read.flatMap(sampled)
  const pace = Math.ceil(shown.length / SURVEY.rows)
  const examination = new Examination(surveyRows(shown.filter((_, index) => index % pace === 0)))
  for (const { row, run } of read) {
    await checkpoint(context)
    examination.add(run, row)
  }
  return { name, rowsRead: read.length, ...examination.finish() }
}
