import { UserError } from '../../core/errors.ts'
import { byteLengthOf, type Layout } from '../../core/tensor/tensor.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import { declareSizes } from '../../formats/encodings/encoding.ts'
import { type BoundRule, misfit, planRule } from './apply.ts'

/** What is known of a group's rows afterwards: one row's layout, and the sizes that hold for all. */
export interface Outcome {
  layout: Layout
  sizes: (number | null)[]
  /** How many times larger the row has become. */
  growth: number
  /** How many rules for only some rows it went through. */
  exceptions: number
}

/** Where a rule does not fit the sample, why. */
export function outcomeOf(column: ColumnInfo, sample: Layout, rules: BoundRule[]): Outcome | string {
  let layout = sample
  let sizes = column.shape ?? column.uniformShape ?? []
  for (const rule of rules) {
    try {
      const { output, sizedBy } = planRule(layout, rule)
      const known = sizes
      sizes = output.shape.map((size, dim) =>
        sizedBy[dim].every((from) => typeof known[from] === 'number') ? size : null,
      )
      layout = output
    } catch (error) {
      if (error instanceof UserError) return misfit(rule, error)
      throw error
    }
  }
  return {
    layout,
    sizes: layout.shape.map((_, dim) => sizes[dim] ?? null),
    growth: byteLengthOf(layout) / Math.max(1, byteLengthOf(sample)),
    exceptions: rules.filter(({ whole }) => !whole).length,
  }
}

/** What the column declares after its rules. Where the groups disagree on a dtype, the least changed one decides. */
export function declaredAfter<Column extends ColumnInfo>(column: Column, outcomes: (Outcome | string)[]): Column {
  const known = outcomes.filter((outcome) => typeof outcome !== 'string').sort((a, b) => a.exceptions - b.exceptions)
  if (known.length === 0) return column
  const [{ layout, sizes }] = known
  const common = sizes.map((size, dim) => (known.every((other) => other.sizes[dim] === size) ? size : null))
  const hasRank = (column.shape ?? column.uniformShape) !== null || !common.includes(null)
  const oneRank = hasRank && known.every((other) => other.sizes.length === sizes.length)
  const { dtype, dimNames, permutation } = layout
  const declared = oneRank ? declareSizes(common) : { shape: null, uniformShape: null }
  return { ...column, dtype, dimNames, permutation, ...declared }
}
