import type { Plan } from '../recipe/plan.ts'
import { rangesWithin, type RowRanges } from '../recipe/ranges.ts'
import { permuted } from '../tensor/permutation.ts'
import type { Layout } from '../tensor/tensor.ts'
import { formatTuple } from '../text/format.ts'
import { EINOPS, NUMPY } from './numpy.ts'
import { type Dialect, Snippet } from './snippet.ts'
import { TORCH } from './torch.ts'

/** A rule, worked out for one of the rows that it picks. */
export interface RuleStep {
  plan: Plan
  layout: Layout
  /** Null where it picks every row. */
  rows: RowRanges | null
  /** Whether the result is a flat row again. */
  flattens: boolean
}

/** What a column adds to its plain recipe. */
export interface Setting {
  /** The physical sizes that all its rows share, where it declares them. */
  sizes?: (number | null)[] | null
  /** `layout` is that of the row `row` before any of them. */
  rules?: { steps: RuleStep[]; row: number; layout: Layout }
}

/** Python that gives `y`, the result in logical order, from `x`. It fits every row that the recipe fits. */
type Expression = (plan: Plan, layout: Layout, setting?: Setting) => string

/** By the name that `--emit` takes. */
export const EXPRESSIONS = { numpy: expression(NUMPY), torch: expression(TORCH), einops: expression(EINOPS) }

export type Library = keyof typeof EXPRESSIONS

/** The lines that assign the plan's result, from `x`, to `name`. */
export function statements(dialect: Dialect, plan: Plan, layout: Layout, name = 'y', suffix = ''): string[] {
  const code = new Snippet()
  // A grey picture that gains a channel dimension.
  if (plan.input.shape.length > layout.shape.length) code.value += '[..., None]'
  dialect.write(code, plan)
  code.value += suffix
  code.assign(name)
  return code.lines
}

function expression(dialect: Dialect): Expression {
  return (plan, layout, { sizes, rules } = {}) => {
    const input = rules?.layout ?? layout
    const ruled = rules ? ruleLines(dialect, rules.steps, rules.row) : []
    // Where the rank varies, the rules may be there to even it out.
    const checked = sizes ? [assertion(dialect, input, sizes), ...ruled] : [...ruled, assertion(dialect, layout)]
    const code = [...checked, ...statements(dialect, plan, layout)].join('\n')
    const imports = Object.entries(IMPORTS).flatMap(([use, line]) => (code.includes(use) ? line : []))
    return [
      ...imports,
      ...(imports.length > 0 ? [''] : []),
      `# x: one row as ${dialect.array}${input.permutation ? ' in logical order' : ''}, here ${describeRow(input)}`,
      ...(input.dtype === 'bfloat16' ? [] : [DATASETS_NOTE, `# x = ${dialect.fromCell(input.dtype)}`]),
      code,
      `# y: ${describeRow({ ...plan.logical, dtype: plan.output.dtype, dimNames: plan.logicalNames, permutation: null })}`,
    ].join('\n')
  }
}

const DATASETS_NOTE =
  '# In `datasets`, formats widen integers, and "torch" turns pictures to CHW. Set none, and start from the cell:'

const IMPORTS = {
  'ml_dtypes.': 'import ml_dtypes',
  'np.': 'import numpy as np',
  'torch.': 'import torch',
  'rearrange(': 'from einops import rearrange',
}

/** A picture's channels are checked too, since that is the size which a loader moves. */
function assertion(dialect: Dialect, row: Layout, declared?: (number | null)[]): string {
  const channels = row.shape.map((size, dim) => (row.impliedNames?.[dim] === 'C' ? size : null))
  const sizes = permuted(declared ?? channels, row.permutation)
  const shape = sizes.includes(null)
    ? [
        `x.ndim == ${sizes.length}`,
        ...sizes.flatMap((size, dim) => (size === null ? [] : `x.shape[${dim}] == ${size}`)),
      ]
    : [`x.shape == ${formatTuple(sizes as number[])}`]
  return `assert ${[`x.dtype == ${dialect.dtype(row.dtype)}`, ...shape].join(' and ')}, (x.dtype, x.shape)`
}

function ruleLines(dialect: Dialect, steps: RuleStep[], row: number): string[] {
  const lines = steps.flatMap(({ plan, layout, rows, flattens }) => {
    const own = statements(dialect, plan, layout, 'x', flattens ? '.ravel()' : '')
    return rows && own.length > 0 ? [`if ${rowTest(rows)}:`, ...own.map((line) => `    ${line}`)] : own
  })
  return steps.some(({ rows }) => rows) ? [`row = ${row}  # put the number of x in the data set here`, ...lines] : lines
}

function rowTest(rows: RowRanges): string {
  const ranges = rangesWithin(rows)
  const singles = ranges.filter(([start, end]) => end === start + 1).map(([start]) => start)
  const longer = ranges.filter(([start, end]) => end > start + 1)
  const spans = longer.map(([start, end]) => `${start} <= row < ${end}`)
  return [...(singles.length > 0 ? [`row in {${singles.join(', ')}}`] : []), ...spans].join(' or ')
}

/** In logical order. A name from the file must not be able to end the comment. */
export function describeRow({ dtype, shape, dimNames, permutation }: Layout): string {
  const label = (dim: number): string => (dimNames ? `${dimNames[dim].replace(/[^\p{L}\p{N}_ -]/gu, '?')}=` : '')
  const dims = shape.map((size, dim) => label(dim) + size)
  return `${dtype} ${formatTuple(permuted(dims, permutation))}`
}
