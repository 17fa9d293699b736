import { type Form, namesOf } from '../../core/recipe/form.ts'

/** A physical dimension in a sentence or an accessible name. */
export function dimLabel(form: Form, dim: number): string {
  return namesOf(form)?.[dim] ?? `dimension ${dim}`
}
