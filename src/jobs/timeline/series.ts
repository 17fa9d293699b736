import { applyPlan } from '../../core/recipe/apply.ts'
import { appendRange, listRows, rangesWithin, type RowRanges } from '../../core/recipe/ranges.ts'
import { type DType, exactReader } from '../../core/tensor/dtype.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { scanField, scanRuns } from '../../dataset/rows.ts'
import { dtypeOf } from '../../formats/arrow/types.ts'
import type { Context } from '../../formats/context.ts'
import type { FieldPath } from '../../formats/table.ts'
import { applyRules } from '../rules/apply.ts'
import { valueReader } from '../table/values.ts'
import { type EditedColumn, fittingPlan } from './tracks.ts'

/** One element's value in each row of a clip. 64-bit integers may round. */
export interface Trace {
  values: Float64Array
  /** 0 where the row has no value: it is null, invalid, or of another size. That is not the same as NaN. */
  known: Uint8Array
}

export interface Series {
  dtype: DType
  traces: Trace[]
}

/** Reading so many rows that are not wanted costs less than a second read. */
const BRIDGED_ROWS = 1024

function spansOf(clip: RowRanges): { start: number; end: number }[] {
  const bridged: RowRanges = []
  for (const [start, end] of rangesWithin(clip)) appendRange(bridged, start, end + BRIDGED_ROWS)
  return rangesWithin(bridged).map(([start, end]) => ({ start, end: end - BRIDGED_ROWS }))
}

function emptySeries(clip: RowRanges, lines: number): Series & { places: Map<number, number> } {
  const rows = listRows(clip)
  return {
    dtype: 'float64',
    traces: Array.from({ length: lines }, () => ({
      values: new Float64Array(rows.length).fill(NaN),
      known: new Uint8Array(rows.length),
    })),
    places: new Map(Array.from(rows, (row, place) => [row, place])),
  }
}

/** A column of `lines` elements a row, after its edits and in logical order. */
export async function readVectors(
  dataset: Dataset,
  { column, rules, recipe }: EditedColumn,
  lines: number,
  clip: RowRanges,
  context: Context,
): Promise<Series> {
  const { places, ...series } = emptySeries(clip, lines)
  for (const span of spansOf(clip)) {
    for await (const { firstRow, runs } of scanRuns(dataset, column, context, span)) {
      let end = firstRow
      for (const run of applyRules(runs, firstRow, rules)) {
        const start = end
        end += run.count
        if (run.kind !== 'tensors') continue
        const plan = fittingPlan(run, recipe)
        if (!plan || elementCount(plan.logical.shape) !== lines) continue
        const { bytes, valid } = applyPlan(run, plan, 'logical')
        const read = exactReader((series.dtype = plan.output.dtype), bytes)
        for (let row = start; row < end; row++) {
          const place = places.get(row)
          series.traces.forEach(({ values, known }, line) => {
            const element = (row - start) * lines + line
            if (place === undefined || valid?.[element] === 0) return
            values[place] = Number(read(element))
            known[place] = 1
          })
        }
      }
    }
  }
  return series
}

/** An ordinary column of numbers or booleans. */
export async function readScalars(
  dataset: Dataset,
  path: FieldPath,
  clip: RowRanges,
  context: Context,
): Promise<Series> {
  const { places, ...series } = emptySeries(clip, 1)
  const [{ values, known }] = series.traces
  for (const { start, end } of spansOf(clip)) {
    for await (const { firstRow, array, field } of scanField(dataset, path, start, end, context)) {
      const read = valueReader(array, field)
      series.dtype = dtypeOf(array.type) ?? 'float64'
      for (let at = 0; at < array.length; at++) {
        const place = places.get(firstRow + at)
        const value = read(at)
        if (place === undefined || value === null) continue
        values[place] = Number(value)
        known[place] = 1
      }
    }
  }
  return series
}
