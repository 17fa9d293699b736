import { applyFix, inLogicalOrder } from '../../core/diff/fix.ts'
import { differenceOf } from '../../core/diff/pictures.ts'
import { type ColumnDiff, partnerIn, shownRecipe } from '../../core/diff/result.ts'
import { UserError } from '../../core/errors.ts'
import { elementCount, type Run, sameItems, type TensorRun } from '../../core/tensor/tensor.ts'
import { formatShape } from '../../core/text/format.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readRuns } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import type { Compared } from './diff.ts'
import type { Side } from './task.ts'

export type Part = Side | 'difference'

/** One way to look at a column of a comparison. Its rows have A's numbers. */
export interface PairView {
  column: string
  part: Part
  /** Whether A goes through its fix. */
  isFixed: boolean
  /** As for `differenceOf`. */
  across?: number
}

/** In logical order; or why there is nothing to show. */
type Row = TensorRun | string

function shown(run: Run): Row {
  if (run.kind !== 'tensors') return run.kind === 'null' ? 'The row is null.' : run.error
  if (elementCount(run.shape) === 0) return `The row is empty: ${formatShape(run.shape)}.`
  return run.shape.length > 0 ? run : { ...run, shape: [1], dimNames: null }
}

/** Reads rows of a comparison for the viewer, and keeps the last pair, of which it asks for several views. */
export function pairReader(
  sides: Record<Side, Dataset>,
  compared: Compared,
): (view: PairView, row: number, context: Context) => Promise<TensorRun> {
  let last: { key: string; pair: Record<Side, Row> } | undefined

  async function readPair(
    column: ColumnDiff,
    isFixed: boolean,
    row: number,
    context: Context,
  ): Promise<Record<Side, Row>> {
    const [run] = await readRuns(sides.a, column.name, row, row + 1, context)
    const recipe = isFixed ? shownRecipe(column) : null
    const a = shown(applyFix(run, recipe && { recipe, allowance: 0 })[0].run)
    const partner = partnerIn(compared, row)
    if (column.verdict === 'only-a' || partner === null)
      return { a, b: `B has no such ${column.verdict === 'only-a' ? 'column' : 'row'}.` }
    const b = shown(inLogicalOrder((await readRuns(sides.b, column.nameInB, partner, partner + 1, context))[0]))
    if (typeof a === 'string' || typeof b === 'string' || !sameItems(a.shape, b.shape)) return { a, b }
    // With the same names, the viewer draws both the same way up.
    const { dimNames, impliedNames } = a.dimNames || !b.dimNames ? a : b
    return { a: { ...a, dimNames, impliedNames }, b: { ...b, dimNames, impliedNames } }
  }

  return async ({ column, part, isFixed, across }, row, context) => {
    const key = JSON.stringify([column, isFixed, row])
    const diff = compared.columns.find(({ name, verdict }) => name === column && verdict !== 'only-b')
    if (!diff) throw new UserError(`"${column}" was not compared`)
    const pair = last?.key === key ? last.pair : await readPair(diff, isFixed, row, context)
    last = { key, pair }
    const take = (side: Side): TensorRun => {
      if (typeof pair[side] === 'string') throw new UserError(pair[side])
      return pair[side]
    }
    if (part !== 'difference') return take(part)
    const [a, b] = [take('a'), take('b')]
    if (sameItems(a.shape, b.shape)) return differenceOf(a, b, across ?? null)
    throw new UserError(`The shapes differ: ${formatShape(a.shape)} and ${formatShape(b.shape)}.`)
  }
}
