import { EXPRESSIONS, type Library, statements } from '../../core/codegen/expressions.ts'
import { NUMPY } from '../../core/codegen/numpy.ts'
import { UserError } from '../../core/errors.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import { layoutOf } from '../../core/tensor/tensor.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { findColumn, readTensor } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnEdit } from '../export/request.ts'
import { samplesOf } from '../rules/samples.ts'
import { withRules } from '../rules/view.ts'
import { journeysOf, requireOneCode } from './rule-steps.ts'

/** A column's rules and recipe as a few lines for the user's own loader, with `row` as the example. */
export async function columnExpression(
  dataset: Dataset,
  edit: ColumnEdit,
  { library, row }: { library: Library; row: number },
  context: Context,
): Promise<string> {
  const { name, shape, uniformShape } = findColumn(dataset.info, edit.column)
  const view = await withRules(dataset, [edit], context)
  const tensor = await readTensor(view, name, row, context)
  if (!tensor) throw new UserError(`Row ${row} of "${name}" is null; choose another`)
  const plan = planRecipe(tensor, edit.recipe)
  const sizes = shape ?? uniformShape
  const rules = view.rules.at(0)?.rules
  if (!rules) return EXPRESSIONS[library](plan, tensor, { sizes })

  const journeys = journeysOf(rules, await samplesOf(dataset, name, rules, context))
  for (const { steps } of journeys.rules) {
    const codes = steps.map((step) => statements(NUMPY, step.plan, step.layout).join())
    requireOneCode(codes, name)
  }
  const codes = journeys.after.map((layout) => statements(NUMPY, planRecipe(layout, edit.recipe), layout).join())
  requireOneCode(codes, name)
  const layout = layoutOf((await readTensor(dataset, name, row, context))!)
  const steps = journeys.rules.map((each) => each.steps[0])
  return EXPRESSIONS[library](plan, tensor, { sizes, rules: { steps, row, layout } })
}
