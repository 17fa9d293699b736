import type { RuleStep } from '../../core/codegen/expressions.ts'
import { UserError } from '../../core/errors.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { type BoundRule, planRule } from '../rules/apply.ts'
import type { Sample } from '../rules/samples.ts'

/** The ways in which rows come to each rule that picks a tensor, and then to the plain recipe. */
export interface Journeys {
  rules: { rule: BoundRule; steps: RuleStep[]; sample: Sample }[]
  after: Layout[]
}

export function journeysOf(rules: BoundRule[], samples: Sample[]): Journeys {
  const met = new Map<BoundRule, Journeys['rules'][number]>()
  const after = samples.map((sample) =>
    sample.rules.reduce((layout, rule) => {
      const plan = planRecipe(layout, rule.recipe)
      const { output } = planRule(layout, rule)
      const flattens = output.shape.length !== plan.axes.length
      if (!met.has(rule)) met.set(rule, { rule, steps: [], sample })
      met.get(rule)!.steps.push({ plan, layout, rows: rule.numbered ? rule.ranges : null, flattens })
      return output
    }, sample.layout),
  )
  return { rules: rules.flatMap((rule) => met.get(rule) ?? []), after }
}

/** Code is written for one rank and dtype, whereas a recipe is worked out for each row. */
export function requireOneCode(codes: string[], column: string): void {
  if (new Set(codes.map((text) => text.replace(/#.*/g, ''))).size < 2) return
  throw new UserError(
    `Generated code cannot follow the rules of "${column}": they leave rows of different ranks or dtypes for one recipe. Converting without it can`,
  )
}
