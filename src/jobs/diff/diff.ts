import { prefixRenaming } from '../../core/diff/renaming.ts'
import type { ColumnDiff, DatasetDiff, FieldDiff, Verdict } from '../../core/diff/result.ts'
import { emptyTally, type Tally } from '../../core/diff/tally.ts'
import { toleranceOf } from '../../core/diff/tolerance.ts'
import { advice } from '../../core/errors.ts'
import { permuted } from '../../core/tensor/permutation.ts'
import { sameItems } from '../../core/tensor/tensor.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { findColumn } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import { mainColumns } from '../../formats/encodings/column.ts'
import { classNames } from '../../formats/encodings/features.ts'
import type { Executor } from '../pool/executor.ts'
import { poolFor } from '../pool/in-order.ts'
import type { DatasetView } from '../rules/view.ts'
import type { TableField } from '../table/fields.ts'
import { type Match, type Matched, matchColumns } from './columns.ts'
import { explainColumns, type Verified } from './explain.ts'
import { movedRows } from './moved.ts'
import { nearestTo } from './nearest.ts'
import { matchInOrder, MOST_KEYS, pairByKey, pairByPlace, readKeys, repeatsIn } from './pairing.ts'
import type { Sides } from './pass.ts'
import type { FieldTally, FieldTask, Side } from './task.ts'

/** It can be posted. */
export interface DiffOptions {
  /** Names, patterns, or renamings such as `NAME=NAME_IN_B`. By default, every column. */
  columns?: string[]
  key?: string
  atol?: number
  rtol?: number
}

export interface Compared extends DatasetDiff, Pick<Matched, 'found'> {}

/** Ordinary columns that are read once more, to see whether one of them is a key. */
const KEYS_TRIED = 3

function columnDiff({ a, b }: Match, verdict: Verdict, tally: Tally): ColumnDiff {
  const { pairs, unmatched, firstUnmatched, misfits, misfit, worst, shapesDisagree, elements } = tally
  const order = [...tally.rows.keys()].sort((one, other) => tally.rows[one] - tally.rows[other])
  const isMeasured = !shapesDisagree && (elements > 0 || verdict === 'equal' || verdict === 'explained')
  return {
    name: a ?? b!,
    nameInB: b ?? a!,
    verdict,
    fix: null,
    layout: null,
    rows: order.map((at) => tally.rows[at]),
    errors: order.map((at) => tally.errors[at]),
    maxAbs: isMeasured ? tally.maxAbs : null,
    meanAbs: isMeasured ? tally.sum / Math.max(1, elements) : null,
    moved: [],
    nearest: null,
    pairs,
    unmatched,
    firstUnmatched,
    misfits,
    misfit,
    worst,
  }
}

/** Where there are no rows, only what the columns declare can be compared. */
function areAlikeAndEmpty(sides: Sides, names: Record<Side, string>): boolean {
  const [a, b] = (['a', 'b'] as const).map((side) => {
    const { dtype, shape, permutation } = findColumn(sides[side].info, names[side])
    return { dtype, shape: shape && permuted(shape, permutation) }
  })
  return sides.a.info.rows + sides.b.info.rows === 0 && a.dtype === b.dtype && sameItems(a.shape, b.shape)
}

function verdictOf(sides: Sides, column: Verified): Verdict {
  const { tally, fix } = column
  if (tally.pairs === 0) return areAlikeAndEmpty(sides, column) ? 'equal' : 'different'
  if (tally.rows.length > 0) return 'different'
  return fix ? 'explained' : tally.close > 0 ? 'close' : 'equal'
}

async function hintsFor({ a, b, pairing }: Sides, fields: FieldDiff[], context: Context): Promise<string[]> {
  if (pairing.partners) return []
  const stack = [a, b].find(({ info }) => info.rowsAxis === 'available')
  if (stack && a.info.rows !== b.info.rows) {
    const step = advice('add --rows-axis 0', 'make rows of it')
    return [`Each array of ${stack.info.name} is one row. If its first dimension counts rows, ${step}.`]
  }
  if (Math.max(a.info.rows, b.info.rows) > MOST_KEYS) return []
  for (const { name } of fields.filter(({ rows }) => rows.length > 1).slice(0, KEYS_TRIED)) {
    const ours = await readKeys(a, name, context)
    if (repeatsIn(ours).length > 0) continue
    const partners = matchInOrder(ours, await readKeys(b, name, context))
    const found = partners.filter((partner) => partner >= 0).length
    if (2 * found > pairing.rows.count && partners.some((partner, row) => partner >= 0 && partner !== row))
      return [
        `B has the values of ${name} at other places. ${advice(`To pair rows by it, add --key ${name}`, 'Try pairing rows by it')}.`,
      ]
  }
  return []
}

/** Compares two data sets, row by row and in bounded memory. `diff` and the page both use it. */
export async function diffDatasets(
  datasets: Record<Side, DatasetView>,
  options: DiffOptions,
  executor: Executor | undefined,
  context: Context,
): Promise<Compared> {
  const { a, b } = datasets
  const matched = await matchColumns(datasets, options.columns ?? [], context)
  const [pairing, pairs] = options.key === undefined ? pairByPlace(a, b) : await pairByKey(a, b, options.key, context)
  const pool = poolFor(executor, [a, b], ((a.info.bytes + b.info.bytes) * pairing.rows.count) / a.info.rows)
  const sides = { a, b, pairing, tolerance: toleranceOf(options), pool }
  const isOnBoth = <Each extends Match>(match: Each): match is Each & Record<Side, string> =>
    match.a !== null && match.b !== null
  const shared = matched.columns.filter(isOnBoth)
  const sharedFields = matched.fields.filter(isOnBoth)
  const taskOf = ({ path, feature }: TableField): FieldTask[Side] => ({ path, classes: classNames(feature) })
  const tasks = sharedFields.map((field) => ({ a: taskOf(field.sides.a!), b: taskOf(field.sides.b!) }))
  const explained = await explainColumns(sides, shared, tasks, context)

  const verified = new Map<Match, Verified>(shared.map((match, index) => [match, explained.columns[index]]))
  const columns: ColumnDiff[] = []
  for (const match of matched.columns) {
    const column = verified.get(match)
    if (!column) {
      columns.push(columnDiff(match, match.a === null ? 'only-b' : 'only-a', emptyTally()))
      continue
    }
    const moved = await movedRows(sides, column, context)
    columns.push({
      ...columnDiff(match, verdictOf(sides, column), column.tally),
      fix: column.fix?.recipe ?? null,
      layout: column.layout,
      moved,
      nearest: moved.length > 0 ? null : await nearestTo(sides, column, context),
    })
  }

  const tallies = new Map<Match, FieldTally>(sharedFields.map((match, index) => [match, explained.fields[index]]))
  const fields = matched.fields.flatMap((match): FieldDiff[] => {
    const name = match.a ?? match.b!
    const tally = tallies.get(match)
    if (!tally) return [{ name, only: match.a === null ? 'b' : 'a', rows: [], example: null }]
    return tally.rows.length > 0 ? [{ name, only: null, ...tally, rows: tally.rows.sort((x, y) => x - y) }] : []
  })
  const sameNamed = new Set(sharedFields.filter((field) => field.a === field.b).map((field) => field.a))
  const hints = await hintsFor(
    sides,
    fields.filter(({ name }) => sameNamed.has(name)),
    context,
  )
  const { unread, found } = matched
  const lone = (side: Side): string[] =>
    columns.filter(({ verdict }) => verdict === `only-${side}`).map(({ name }) => name)
  const renaming = prefixRenaming(lone('a'), lone('b'))
  const { partners } = pairing
  return { rows: [a.info.rows, b.info.rows], pairs, columns, fields, unread, hints, renaming, found, partners }
}

/** A split that the other side lacks. */
export function diffAlone({ info }: Dataset, side: Side): Compared {
  const rows: [number, number] = side === 'a' ? [info.rows, 0] : [0, info.rows]
  return {
    rows,
    pairs: { key: null, count: 0, alone: rows, unpaired: null, repeated: [[], []], moved: 0 },
    columns: mainColumns(info.columns).map(({ name }) =>
      columnDiff({ a: name, b: name }, `only-${side}`, emptyTally()),
    ),
    fields: info.fields
      .filter(({ tensors }) => tensors.length === 0)
      .map(({ name }) => ({ name, only: side, rows: [], example: null })),
    unread: [],
    hints: [],
    renaming: null,
    found: [],
    partners: null,
  }
}
