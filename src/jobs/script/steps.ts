import crc32 from 'crc-32'
import { applyRecipe } from '../../core/recipe/apply.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { type Layout, tensorAt } from '../../core/tensor/tensor.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readRuns } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnPlan } from '../export/column-plan.ts'
import { samplesOf } from '../rules/samples.ts'
import { call, type Code, code, dict, indented } from './literal.ts'
import { recipeBody, valueFunctions } from './recipe.ts'
import { journeysOf, requireOneCode } from './rule-steps.ts'

/** A script's recipe functions, each once. */
export class Recipes {
  readonly #names = new Map<string, string>()
  readonly functions: string[] = []

  nameOf(body: string): Code {
    const key = body.replace(/#.*/g, '')
    if (!this.#names.has(key)) {
      const name = `recipe_${this.#names.size + 1}`
      this.#names.set(key, name)
      this.functions.push(`def ${name}(x: np.ndarray) -> np.ndarray:\n${indented(body)}`)
    }
    return code(this.#names.get(key)!)
  }
}

/** Arguments of the script's `Column`. */
export type ColumnSteps = { recipe: Code; rules?: Code[]; checksums?: Code }

/** A column's rules and plain recipe in Python, and the layout in which a row comes to the latter. */
export async function columnSteps(
  dataset: Dataset,
  { name, rules, recipe }: ColumnPlan,
  sample: Layout,
  recipes: Recipes,
  context: Context,
): Promise<{ steps: ColumnSteps; ruled: Layout }> {
  const stepCode = (own: Recipe, inputs: { layout: Layout; flattens?: boolean }[]): Code => {
    const codes = inputs.map(({ layout, flattens }) => {
      const move = recipes.nameOf(recipeBody(own, layout, flattens))
      return call('Step', valueFunctions(planRecipe(layout, own)), move).source
    })
    requireOneCode(codes, name)
    return code(codes[0])
  }
  if (rules.length === 0) return { steps: { recipe: stepCode(recipe, [{ layout: sample }]) }, ruled: sample }

  const journeys = journeysOf(rules, await samplesOf(dataset, name, rules, context))
  const after = journeys.after.length > 0 ? journeys.after : [sample]
  const numbered = journeys.rules.filter(({ rule }) => rule.numbered).map((each) => each.sample.row)
  const steps = {
    rules: journeys.rules.map(({ rule, steps: inputs }) =>
      call('Rule', { bounds: rule.numbered ? rule.ranges : undefined }, stepCode(rule.recipe, inputs)),
    ),
    checksums: await checksumsOf(dataset, name, numbered, context),
    recipe: stepCode(
      recipe,
      after.map((layout) => ({ layout })),
    ),
  }
  return { steps, ruled: after[0] }
}

/** Not of picture files, whose pixels may differ with the version of Pillow's codecs. */
async function checksumsOf(
  dataset: Dataset,
  name: string,
  rows: number[],
  context: Context,
): Promise<Code | undefined> {
  const entries: [number, number][] = []
  for (const row of new Set(rows)) {
    const [run] = await readRuns(dataset, name, row, row + 1, context)
    if (run.kind !== 'tensors' || run.valid || run.impliedNames) continue
    entries.push([row, crc32.buf(applyRecipe(tensorAt(run, 0), {}, 'logical').bytes) >>> 0])
  }
  return entries.length > 0 ? dict(entries) : undefined
}
