import { searchFix } from '../../core/diff/search.ts'
import type { Pair } from '../../core/diff/probes.ts'
import { type Layout, layoutOf } from '../../core/tensor/tensor.ts'
import { rowList, type RowSelection } from '../../dataset/selection.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import { passOver, type Sides } from './pass.ts'
import { samplePairs } from './sample.ts'
import type { BatchResult, ColumnTask, DiffBatch, HashedTally, Side } from './task.ts'

/** A column with a fix, or none, and one of the rows that suggested it. */
interface Guess extends ColumnTask {
  layout: Layout | null
}

/** A guess that every row has been through. */
export interface Verified extends Guess {
  tally: HashedTally
}

/** Times that the rows which still differ are searched. A second is needed only if the first sample was mostly blank. */
const ROUNDS = 3

function guess(names: Record<Side, string>, pairs: Pair[], { tolerance }: Sides, known: Guess['fix']): Guess {
  if (pairs.length === 0) return { a: names.a, b: names.b, fix: null, layout: null }
  const { fix, explained, weight } = searchFix(pairs, tolerance, known ? [known] : [])
  const explainsMost = 2 * weight >= pairs.reduce((sum, pair) => sum + pair.weight, 0)
  const [example] = explained
  return { a: names.a, b: names.b, fix: explainsMost ? fix : null, layout: example ? layoutOf(example.a) : null }
}

function without(all: RowSelection, rows: Uint32Array): RowSelection {
  const rest = new Uint32Array(all.count - rows.length)
  for (let index = 0, next = 0; index < all.count; index++) {
    if (all.at(index) === rows[next]) next++
    else rest[index - next] = all.at(index)
  }
  return rowList(rest)
}

/** Looks at the rows that a fix left over, beside those that it explained. */
async function guessAgain(sides: Sides, column: Verified, context: Context): Promise<Guess> {
  const differing = Uint32Array.from(column.tally.rows).sort()
  const pairs = [
    ...(await samplePairs(sides, column, rowList(differing), context)),
    ...(await samplePairs(sides, column, without(sides.pairing.rows, differing), context)),
  ]
  return guess(column, pairs, sides, column.fix)
}

const explainsMost = ({ rows, pairs }: HashedTally): boolean => 2 * rows.length < pairs

/** Finds each column's fix from a few rows, and verifies it on all. The ordinary `fields` go along with the first pass. */
export async function explainColumns(
  sides: Sides,
  names: Record<Side, string>[],
  fields: DiffBatch['fields'],
  context: Context,
): Promise<{ columns: Verified[]; fields: BatchResult['fields'] }> {
  const { rows } = sides.pairing
  const verify = async (guesses: Guess[]): Promise<Verified[]> => {
    const { columns } = await passOver(sides, { columns: guesses, fields: [] }, 'Verifying the recipe', context)
    return guesses.map((each, index) => ({ ...each, tally: columns[index] }))
  }

  // A sample of one row is the whole column, so there it is quicker to see first which tensors differ.
  const isSampled = rows.count > 1
  const guesses: Guess[] = []
  for (const each of names)
    guesses.push(guess(each, isSampled ? await samplePairs(sides, each, rows, context) : [], sides, null))
  const first = await passOver(sides, { columns: guesses, fields }, 'Comparing', context)
  const columns = guesses.map((each, index): Verified => ({ ...each, tally: first.columns[index] }))

  const mayImprove = ({ tally }: Verified): boolean =>
    tally.rows.length > 0 && (!isSampled || tally.rows.length < tally.pairs)
  let open = [...columns.keys()].filter((index) => mayImprove(columns[index]))
  for (let round = 0; round < ROUNDS && open.length > 0; round++) {
    const others = new Map<number, Guess>()
    for (const [done, index] of open.entries()) {
      context.onProgress?.({ label: 'Looking for a recipe', done, total: open.length, unit: 'rows' })
      await checkpoint(context)
      const other = await guessAgain(sides, columns[index], context)
      if (other.fix && JSON.stringify(other.fix) !== JSON.stringify(columns[index].fix)) others.set(index, other)
    }
    const verified = await verify([...others.values()])
    open = [...others.keys()].filter((index, at) => {
      const isBetter =
        explainsMost(verified[at].tally) && verified[at].tally.rows.length < columns[index].tally.rows.length
      if (isBetter) columns[index] = verified[at]
      return isBetter && mayImprove(columns[index])
    })
  }

  const failed = [...columns.keys()].filter((index) => columns[index].fix && !explainsMost(columns[index].tally))
  const plain = await verify(failed.map((index) => ({ ...names[index], fix: null, layout: null })))
  for (const [at, index] of failed.entries()) columns[index] = plain[at]
  return { columns, fields: first.fields }
}
