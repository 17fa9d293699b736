import { frameLayout } from '../../formats/outputs/frames.ts'
import { OUTPUTS } from '../../formats/outputs/index.ts'
import type { OutputType } from '../../formats/outputs/types.ts'
import type { ColumnPlan } from './column-plan.ts'
import type { ExportPlan } from './plan.ts'
import type { ColumnEdit } from './request.ts'

/**
 * Names a type for each column that has none, where its default would stop the input's own loader from reading the
 * result. Null where nothing needs one. The command line's defaults are fixed, so only the page chooses in this way.
 */
export function withLoadableTypes(asked: ColumnEdit[], plans: ExportPlan[]): ColumnEdit[] | null {
  const warnings = plans.flatMap((plan) => plan.warnings).filter((warning) => typeof warning !== 'string')
  const edits = asked.map((edit) => {
    const isAbout = (column: string): boolean => edit.column === column || edit.column.startsWith(`${column}.`)
    const kinds = warnings.filter(({ column }) => isAbout(column)).map(({ kind }) => kind)
    if (edit.type || !(kinds.includes('canonical') || kinds.includes('nullRows'))) return edit
    const columns = plans.flatMap(({ spec }) => spec.columns).filter(({ name }) => name === edit.column)
    const candidates: OutputType[] = kinds.includes('canonical') ? ['huggingface', 'list'] : ['list']
    const type = candidates.find(
      (candidate) => columns.length > 0 && columns.every((column) => fits(candidate, column)),
    )
    return type ? { ...edit, type } : edit
  })
  return edits.some((edit, index) => edit !== asked[index]) ? edits : null
}

function fits(type: OutputType, { layout, recipe, inSteps }: ColumnPlan): boolean {
  const cell = inSteps ? frameLayout(layout) : layout
  const output = OUTPUTS[type]
  const sizesKnown =
    output.fixes(cell.shape.length).length === 0 || !cell.shape.includes(null, cell.permutation ? 0 : 1)
  return !recipe.keepLogical && sizesKnown && !output.refusal(cell)
}
