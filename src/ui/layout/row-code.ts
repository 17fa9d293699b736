import { EXPRESSIONS, type Library } from '../../core/codegen/expressions.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe, Rule } from '../../core/recipe/recipe.ts'
import { selectorToEntries } from '../../core/recipe/rules.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import type { RowRule } from '../../worker/datasets.ts'
import { layoutAfter } from '../../state/dataset/shown.ts'

/** Python for one row: the rules that pick it, and then the recipe. Throws where one of them does not fit. */
export function rowCode(library: Library, stored: Layout, all: Rule[], own: RowRule[], recipe: Recipe): string {
  // As JSON, so that no text of the user's can end the comment.
  const about = (index: number): string => {
    const flags = selectorToEntries(all[index].rows).map(([flag, text]) => `--${flag} ${JSON.stringify(text)}`)
    return `# Rule ${index + 1}, for ${flags.join(' ') || 'every row'}`
  }
  const others = all.flatMap((_, index) =>
    own.some((rule) => rule.index === index) ? [] : `${about(index)}, is not for this row`,
  )
  const expression = (layout: Layout, step: Recipe): string => EXPRESSIONS[library](planRecipe(layout, step), layout)
  const steps = own.map((rule, at) => {
    const before = layoutAfter(stored, own.slice(0, at))
    const isFlattened = layoutAfter(before, [rule]).shape.length < planRecipe(before, rule.recipe).output.shape.length
    return `${about(rule.index!)}\n${expression(before, rule.recipe)}${isFlattened ? '\ny = y.reshape(-1)' : ''}`
  })
  if (steps.length === 0 || !isEmptyRecipe(recipe))
    steps.push((steps.length > 0 ? '# Then, for every row\n' : '') + expression(layoutAfter(stored, own), recipe))
  return [...others, steps.join('\nx = y\n\n')].join('\n')
}
