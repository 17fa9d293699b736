import { allocateNew, type Allocate, copyOf } from '../../core/buffers/allocate.ts'
import { UserError } from '../../core/errors.ts'
import { applyPlan } from '../../core/recipe/apply.ts'
import { keepsMeaning, type Plan, planRecipe, storedWith } from '../../core/recipe/plan.ts'
import { countRows, hasRow, type Range, rangesWithin, type RowRanges, unionOf } from '../../core/recipe/ranges.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { permuted } from '../../core/tensor/permutation.ts'
import {
  byteLengthOf,
  elementCount,
  type Layout,
  type Run,
  sameItems,
  sliceRun,
  type TensorRun,
} from '../../core/tensor/tensor.ts'
import { concatBytes } from '../../formats/arrow/concat.ts'

/** A rule with its rows worked out for one data set, as plain JSON. */
export interface BoundRule {
  /** Its place among the column's rules, from 0; null for the plain recipe, where a view applies that too. */
  index: number | null
  recipe: Recipe
  ranges: RowRanges
  /** Whether it picks every row. If not, its rows keep the column's names and permutation. */
  whole: boolean
  /** Whether other rows, or other files of the data set, might not be picked. */
  numbered?: boolean
  /** Whether the column's type holds only flat rows, so that the shape which a rule gives a row is not kept. */
  flat: boolean
}

/** A rule that is known to pick a row. */
export type RowRule = Omit<BoundRule, 'ranges'>

/** The rules that a row goes through, in order. */
export function rulesOfRow(rules: BoundRule[], row: number): BoundRule[] {
  return rules.filter(({ ranges }) => hasRow(ranges, row))
}

export function touchedRanges(rules: BoundRule[], start?: number, end?: number): RowRanges {
  return unionOf(rules.flatMap(({ ranges }) => rangesWithin(ranges, start, end)))
}

/** How a rule moves a row. Its `output` is the row's layout afterwards. */
export function planRule(row: Layout, { recipe, whole, flat }: RowRule): Plan {
  const planned = planRecipe(row, recipe)
  const { impliedNames } = row
  if (whole) {
    const implied = impliedNames && !recipe.as && !planned.recipe.asDtype ? permuted(impliedNames, planned.axes) : null
    return planned.output.dimNames || planned.output.permutation ? planned : labelled(planned, { dimNames: implied })
  }
  const rank = planned.axes.length
  const sameRank = rank === row.shape.length
  const plan = storedWith(planned, sameRank ? row.permutation : null)
  if (flat && row.shape.length === 1 && !sameRank) {
    const shape = [elementCount(plan.output.shape)]
    return { ...labelled(plan, { shape, dimNames: row.dimNames }), sizedBy: [plan.sizedBy.flat()] }
  }
  return labelled(plan, {
    dimNames: sameRank || !row.dimNames ? row.dimNames : plan.output.dimNames,
    ...(impliedNames && rank <= impliedNames.length + 1 && { impliedNames: [...impliedNames, 'C'].slice(0, rank) }),
  })
}

function labelled(plan: Plan, labels: Partial<Layout>): Plan {
  return { ...plan, output: { ...plan.output, ...labels } }
}

/**
 * Rows from `firstRow` on, after the rules that pick them: the one path for the picture, the scan and the export.
 * A row that its rule does not fit becomes invalid.
 */
export function applyRules(runs: Run[], firstRow: number, rules: BoundRule[], allocate = allocateNew): Run[] {
  const copies = new Set<Run>()
  return rules.reduce((before, rule) => {
    let end = firstRow
    return before.flatMap((run) => {
      const start = end
      end += run.count
      const picked = rangesWithin(rule.ranges, start, end).map(([from, to]): Range => [from - start, to - start])
      if (run.kind !== 'tensors' || picked.length === 0) return run
      return patched(run, picked, rule, copies, allocate) ?? split(run, picked, rule, allocate)
    })
  }, runs)
}

/** Where the rows keep their layout, they are converted together and put back, so that scattered ones cost no more. */
function patched(run: TensorRun, picked: Range[], rule: BoundRule, copies: Set<Run>, allocate: Allocate): Run | null {
  const count = countRows(picked.flat())
  if (count === run.count || run.valid) return null
  const size = byteLengthOf(run)
  const parts = picked.map(([start, end]) => run.bytes.subarray(start * size, end * size))
  const rows = attempt({ ...run, count, bytes: concatBytes(parts, allocate) }, rule, allocate)
  if (rows.kind !== 'tensors' || rows.dtype !== run.dtype || !sameItems(rows.shape, run.shape)) return null

  // What was read is shared with caches, unless it lies in this pass's own memory.
  const isOwn = copies.has(run) || run.bytes.buffer === allocate(0).buffer
  const copy = isOwn ? run : { ...run, bytes: copyOf(run.bytes, allocate) }
  copies.add(copy)
  let from = 0
  for (const [start, end] of picked) {
    copy.bytes.set(rows.bytes.subarray(from, from + (end - start) * size), start * size)
    from += (end - start) * size
  }
  return copy
}

function split(run: TensorRun, picked: Range[], rule: BoundRule, allocate: Allocate): Run[] {
  const parts: Run[] = []
  let done = 0
  for (const [start, end] of picked) {
    if (start > done) parts.push(sliceRun(run, done, start))
    const rows = attempt(sliceRun(run, start, end), rule, allocate)
    if (rows.kind === 'tensors') parts.push(rows)
    // Only some of them may be at fault, as in a cast.
    else for (let row = start; row < end; row++) parts.push(attempt(sliceRun(run, row, row + 1), rule, allocateNew))
    done = end
  }
  return done < run.count ? [...parts, sliceRun(run, done, run.count)] : parts
}

function attempt(run: TensorRun, rule: BoundRule, allocate: Allocate): Run {
  try {
    // The padding that lets such a row be shown would be written as data.
    if (run.padded && rule.index !== null) throw new UserError('The frames differ in shape')
    const plan = planRule(run, rule)
    return { ...applyPlan(run, plan, 'physical', allocate), colours: keepsMeaning(plan) ? run.colours : undefined }
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    return { kind: 'invalid', count: 1, error: misfit(rule, error) }
  }
}

export function misfit({ index }: RowRule, { message }: UserError): string {
  return index === null ? message : `Rule ${index + 1} does not fit. ${message}`
}
