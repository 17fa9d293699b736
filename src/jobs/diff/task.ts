// What a comparison makes of one batch. It depends on the batch alone, so it may run on any thread.
import type { Scratch } from '../../core/buffers/scratch.ts'
import { applyFix, type Fix, inLogicalOrder } from '../../core/diff/fix.ts'
import { hashRow } from '../../core/diff/hash.ts'
import type { FieldDiff } from '../../core/diff/result.ts'
import { addRows, emptyTally, type Tally } from '../../core/diff/tally.ts'
import type { Tolerance } from '../../core/diff/tolerance.ts'
import { type Run, sameItems, sliceRun } from '../../core/tensor/tensor.ts'
import { type Piece, picked } from '../../dataset/batches.ts'
import type { OpenFile } from '../../dataset/dataset.ts'
import { columnIn } from '../../dataset/rows.ts'
import { countBefore } from '../../dataset/selection.ts'
import type { ArrayData } from '../../formats/arrow/array.ts'
import { cellText } from '../../formats/arrow/cell-text.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import type { FieldPath } from '../../formats/table.ts'
import type { Workbench } from '../pool/workbench.ts'
import { fileWithRules, type RuledColumn } from '../rules/view.ts'
import { cellTest, className } from './cells.ts'

export type Side = 'a' | 'b'

/** A tensor column by its name on each side. */
export interface ColumnTask extends Record<Side, string> {
  fix: Fix | null
}

/** An ordinary column on each side, with the names of its classes if it has any. */
export type FieldTask = Record<Side, { path: FieldPath; classes?: string[] }>

export interface DiffBatch extends Record<Side, Piece[]> {
  /** For each of B's rows, the place of its partner among A's; null where they are in the same order. */
  order: Int32Array | null
  columns: ColumnTask[]
  fields: FieldTask[]
  tolerance: Tolerance
}

/** With a hash of each side of each row that differs. */
export type HashedTally = Tally & { hashes: Record<Side, number[]> }
export type FieldTally = Pick<FieldDiff, 'rows' | 'example'>

export interface BatchResult {
  columns: HashedTally[]
  fields: FieldTally[]
}

type Open = (side: Side, piece: Piece) => Promise<OpenFile>

/** Consecutive rows that were read: `count` of them from `offset` in `values`, the first of which has the number `row`. */
interface Stretch<Values> {
  values: Values
  offset: number
  count: number
  row: number
}

export function emptyHashedTally(): HashedTally {
  return { ...emptyTally(), hashes: { a: [], b: [] } }
}

function part<Values>(whole: Stretch<Values>, from: number, count: number): Stretch<Values> {
  return { values: whole.values, offset: whole.offset + from, count, row: whole.row + from }
}

/** Holds A's rows, and visits them beside their partners. B is read a piece at a time, since its rows may lie far apart. */
async function visitPairs<Values>(
  { a, b, order }: DiffBatch,
  read: (side: Side, piece: Piece) => Promise<Stretch<Values>[]>,
  visit: (a: Stretch<Values>, b: Stretch<Values>) => void,
  context: Context,
): Promise<void> {
  const held: Stretch<Values>[] = []
  const starts = [0]
  for (const piece of a)
    for (const stretch of await read('a', piece)) starts.push(starts[held.push(stretch) - 1] + stretch.count)
  const firsts = { count: held.length, at: (index: number) => starts[index] }
  let done = 0
  for (const piece of b) {
    await checkpoint(context)
    for (const theirs of await read('b', piece)) {
      for (let from = 0, count; from < theirs.count; from += count, done += count) {
        const place = order?.[done] ?? done
        const index = countBefore(firsts, place + 1) - 1
        const most = Math.min(theirs.count - from, starts[index + 1] - place)
        for (count = order ? 1 : most; count < most && order![done + count] === place + count;) count++
        visit(part(held[index], place - starts[index], count), part(theirs, from, count))
      }
    }
  }
}

function runOf({ values, offset, count }: Stretch<Run>): Run {
  if (count === values.count) return values
  return values.kind === 'tensors' ? sliceRun(values, offset, offset + count) : { kind: 'null', count }
}

async function foldColumn(batch: DiffBatch, task: ColumnTask, open: Open, context: Context): Promise<HashedTally> {
  const { fix } = task
  const tally = emptyHashedTally()
  const read = async (side: Side, piece: Piece): Promise<Stretch<Run>[]> => {
    const column = columnIn(await open(side, piece), task[side], piece.file.location.name)
    const runs = picked(await column.read(piece.start, piece.end, context), piece.picks)
    return Array.from(runs, ([values, at]) => ({ values, offset: 0, count: values.count, row: piece.firstRow + at }))
  }
  const visit = (a: Stretch<Run>, b: Stretch<Run>): void => {
    let from = 0
    for (const fixed of applyFix(runOf(a), fix, context.allocate)) {
      const theirs = inLogicalOrder(runOf(part(b, from, fixed.run.count)), context.allocate)
      const [first, known] = [a.row + from, tally.rows.length]
      addRows(tally, fixed, theirs, first, fix, batch.tolerance)
      for (const row of tally.rows.slice(known)) {
        tally.hashes.a.push(hashRow(fixed.run, row - first))
        tally.hashes.b.push(hashRow(theirs, row - first))
      }
      from += fixed.run.count
    }
  }
  await visitPairs(batch, read, visit, context)
  return tally
}

async function foldField(batch: DiffBatch, field: FieldTask, open: Open, context: Context): Promise<FieldTally> {
  const tally: FieldTally = { rows: [], example: null }
  let first = Infinity
  const read = async (side: Side, piece: Piece): Promise<Stretch<ArrayData>[]> => {
    const { start, end, picks, firstRow } = piece
    const values = await (await open(side, piece)).table.read(field[side].path, start, end, context)
    if (!picks) return [{ values, offset: 0, count: values.length, row: firstRow }]
    return Array.from(picks, (offset) => ({ values, offset, count: 1, row: firstRow + offset }))
  }
  // One number may be another class in B, and one class another number.
  const hasClasses = !sameItems(field.a.classes ?? [], field.b.classes ?? [])
  const namesOf = (a: Stretch<ArrayData>, b: Stretch<ArrayData>, at: number): FieldTally['example'] => {
    const ours = className(a.values, a.offset + at, field.a.classes)
    const theirs = className(b.values, b.offset + at, field.b.classes)
    return ours === undefined || theirs === undefined ? null : { a: ours, b: theirs }
  }
  const visit = (a: Stretch<ArrayData>, b: Stretch<ArrayData>): void => {
    const isSame = cellTest(a.values, b.values, batch.tolerance)
    for (let at = 0; at < a.count; at++) {
      const names = hasClasses ? namesOf(a, b, at) : null
      if (names ? names.a === names.b : isSame(a.offset + at, b.offset + at)) continue
      tally.rows.push(a.row + at)
      if (a.row + at > first) continue
      first = a.row + at
      tally.example = names ?? { a: cellText(a.values, a.offset + at), b: cellText(b.values, b.offset + at) }
    }
  }
  await visitPairs(batch, read, visit, context)
  return tally
}

export async function diffBatch(
  batch: DiffBatch,
  open: Open,
  scratch: Scratch,
  { signal }: Context,
): Promise<BatchResult> {
  const result: BatchResult = { columns: [], fields: [] }
  for (const task of batch.columns)
    result.columns.push(await foldColumn(batch, task, open, { signal, allocate: scratch.renew() }))
  for (const field of batch.fields) result.fields.push(await foldField(batch, field, open, { signal }))
  return result
}

type Input = DiffBatch & { rules: Record<Side, RuledColumn[]> }

export function diffTask({ open, scratch }: Workbench): (input: Input, context: Context) => Promise<BatchResult> {
  return (input, context) => {
    const ruled: Open = async (side, { file, firstRow, start }) =>
      fileWithRules(await open(file, context), input.rules[side], firstRow - start)
    return diffBatch(input, ruled, scratch, context)
  }
}
