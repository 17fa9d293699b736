import type { PairView } from './views.ts'

/** A view of a pair as the name of a column, which is what the viewer's calls take. */
export function viewName({ column, part, isFixed, across }: PairView): string {
  return JSON.stringify({ column, part, isFixed, across })
}
