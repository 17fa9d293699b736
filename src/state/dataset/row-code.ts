import { EXPRESSIONS, type Library } from '../../core/codegen/expressions.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe, Rule } from '../../core/recipe/recipe.ts'
import { selectorToEntries } from '../../core/recipe/rules.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import type { RowRule } from '../../jobs/rules/apply.ts'
import { layoutAfter } from './shown.ts'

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
  const imports = new Set<string>()
  /** Only the first step has to say what `x` is. */
  const expression = (layout: Layout, step: Recipe, isFirst: boolean): string => {
    const lines = EXPRESSIONS[library](planRecipe(layout, step), layout).split('\n')
    const comment = lines.findIndex((line) => line.startsWith('#'))
    for (const line of lines.slice(0, comment)) if (line) imports.add(line)
    const code = lines.findIndex((line, at) => at > comment && !line.startsWith('#'))
    return (isFirst ? lines.slice(comment) : ['x = y', ...lines.slice(code)]).join('\n')
  }
  const steps = own.map((rule, at) => {
    const before = layoutAfter(stored, own.slice(0, at))
    const isFlattened = layoutAfter(before, [rule]).shape.length < planRecipe(before, rule.recipe).output.shape.length
    return `${about(rule.index!)}\n${expression(before, rule.recipe, at === 0)}${isFlattened ? '\ny = y.reshape(-1)' : ''}`
  })
  if (own.length === 0) steps.push(expression(stored, recipe, true))
  else if (!isEmptyRecipe(recipe))
    steps.push(`# Then, for every row\n${expression(layoutAfter(stored, own), recipe, false)}`)
  return [[...imports].join('\n'), others.join('\n'), ...steps].filter(Boolean).join('\n\n')
}
