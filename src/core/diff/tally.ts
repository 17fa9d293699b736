import { exactText } from '../render/exact.ts'
import { type DType, exactReader } from '../tensor/dtype.ts'
import { elementCount, type Run, sameItems, sliceRun, tensorAt, type TensorRun } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import { type Errors, EXACT, type Limits, measureErrors } from './errors.ts'
import { differsByRounding, type Fix, type Fixed } from './fix.ts'
import { epsilonOf, isFloat, type Tolerance } from './tolerance.ts'

/** One element, by its row in A and its logical index, with both values as text. */
export interface Spot {
  row: number
  index: number[]
  a: string
  b: string
}

/** How a row is stored, in logical order; or why it has no values. */
export type Form = { dtype: DType; shape: number[] } | 'null' | 'invalid'

/** What comparing some rows of one column gave. Two of them merge. */
export interface Tally {
  pairs: number
  /** The rows that pass, but not exactly. */
  close: number
  /** Those that differ, by their numbers in A, and the largest error of each. */
  rows: number[]
  errors: number[]
  /** Over the elements that were compared, but for the `unmatched`: a NaN, infinity or null against something else. */
  elements: number
  sum: number
  maxAbs: number
  worst: Spot | null
  unmatched: number
  firstUnmatched: Spot | null
  /** The rows of another shape or dtype, or without values, on one side; and the first of them. */
  misfits: number
  misfit: { row: number; a: Form; b: Form } | null
  shapesDisagree: boolean
}

export function emptyTally(): Tally {
  const counts = { pairs: 0, close: 0, elements: 0, sum: 0, maxAbs: 0, unmatched: 0, misfits: 0 }
  return { ...counts, rows: [], errors: [], worst: null, firstUnmatched: null, misfit: null, shapesDisagree: false }
}

export function mergeTally(into: Tally, other: Tally): void {
  for (const key of ['pairs', 'close', 'elements', 'sum', 'unmatched', 'misfits'] as const) into[key] += other[key]
  for (const row of other.rows) into.rows.push(row)
  for (const error of other.errors) into.errors.push(error)
  if (other.maxAbs > into.maxAbs) Object.assign(into, { maxAbs: other.maxAbs, worst: other.worst })
  into.firstUnmatched ??= other.firstUnmatched
  into.misfit ??= other.misfit
  into.shapesDisagree ||= other.shapesDisagree
}

function formOf(run: Run): Form {
  return run.kind === 'tensors' ? { dtype: run.dtype, shape: run.shape } : run.kind
}

function limitsFor(a: DType, b: DType, fix: Fix | null, { atol, rtol }: Tolerance): Limits {
  if (!isFloat(a) || !isFloat(b)) return EXACT
  const allowance = fix?.allowance ?? 0
  return { atol, rtol, allowance, epsilon: allowance > 0 ? epsilonOf(b) : 0 }
}

function spotOf(a: TensorRun, b: TensorRun, firstRow: number, at: number): Spot {
  const text = ({ dtype, bytes, valid }: TensorRun): string =>
    valid?.[at] === 0 ? 'null' : exactText(dtype, exactReader(dtype, bytes)(at))
  const index = rowMajorStrides(a.shape).map((stride, dim) => Math.floor(at / stride) % a.shape[dim])
  return { row: firstRow + Math.floor(at / elementCount(a.shape)), index, a: text(a), b: text(b) }
}

function addMisfits(tally: Tally, a: Run, b: Run, firstRow: number, errors: Errors | null): void {
  for (let row = 0; row < a.count; row++) {
    tally.rows.push(firstRow + row)
    tally.errors.push(errors?.largest[row] ?? Infinity)
  }
  tally.misfits += a.count
  if (!tally.misfit || firstRow < tally.misfit.row) tally.misfit = { row: firstRow, a: formOf(a), b: formOf(b) }
}

/** Adds as many rows of A, after their fix, as of B. Both are in logical order, and begin with A's row `firstRow`. */
export function addRows(
  tally: Tally,
  { run: a, source }: Fixed,
  b: Run,
  firstRow: number,
  fix: Fix | null,
  tolerance: Tolerance,
): void {
  tally.pairs += a.count
  if (a.kind === 'null' && b.kind === 'null') return
  if (a.kind !== 'tensors' || b.kind !== 'tensors') return addMisfits(tally, a, b, firstRow, null)
  if (!sameItems(a.shape, b.shape)) {
    tally.shapesDisagree = true
    return addMisfits(tally, a, b, firstRow, null)
  }
  const errors = measureErrors(a, b, limitsFor(a.dtype, b.dtype, fix, tolerance))
  tally.elements += a.count * elementCount(a.shape) - (errors?.unmatched ?? 0)
  tally.sum += errors?.sum ?? 0
  tally.unmatched += errors?.unmatched ?? 0
  if (errors?.unmatched) tally.firstUnmatched ??= spotOf(a, b, firstRow, errors.unmatchedAt)
  if (errors && errors.peak > tally.maxAbs) {
    tally.maxAbs = errors.peak
    tally.worst = spotOf(a, b, firstRow, errors.peakAt)
  }
  const isRetyped = a.dtype !== b.dtype
  if (isRetyped && !(tolerance.isChosen && isFloat(a.dtype) && isFloat(b.dtype)))
    return addMisfits(tally, a, b, firstRow, errors)
  if (!errors) return void (tally.close += isRetyped ? a.count : 0)

  const mayRound = fix !== null && fix.allowance > 0 && !isFloat(b.dtype)
  const onlyRounds = (row: number): boolean =>
    mayRound &&
    errors.largest[row] === 1 &&
    differsByRounding(sliceRun(source as TensorRun, row, row + 1), tensorAt(a, row), tensorAt(b, row), fix)
  for (let row = 0; row < a.count; row++) {
    if (errors.isOver[row] && !onlyRounds(row)) {
      tally.rows.push(firstRow + row)
      tally.errors.push(errors.largest[row])
    } else if (isRetyped || errors.largest[row] > 0) tally.close++
  }
}
