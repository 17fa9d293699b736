import { countRows, partsOfRanges, type RowRanges, subtract, unite } from '../../core/recipe/ranges.ts'
import type { Parts } from '../../core/recipe/recipe.ts'
import type { Edited } from './edited.ts'
import type { Edits } from './edits.ts'

const NO_ROWS: RowRanges = []

/** `dataset` is a member's name, here and below. */
export function leftOutOf({ leftOut }: Edited, dataset: string): RowRanges {
  return leftOut.get(dataset) ?? NO_ROWS
}

/** In all splits. */
export function countLeftOut({ leftOut }: Edited): number {
  return [...leftOut.values()].reduce((sum, rows) => sum + countRows(rows), 0)
}

/** Leaves these rows out of exports, or takes them back in, as one step. Only for what the user has asked for by name. */
export function setLeftOut(edits: Edits, dataset: string, rows: RowRanges, isOut: boolean): void {
  const state = edits.getState()
  const ranges = (isOut ? unite : subtract)(leftOutOf(state, dataset), rows)
  edits.change({ leftOut: new Map(state.leftOut).set(dataset, ranges) })
}

/** As an export takes them. */
export function leaveOutOf({ leftOut }: Pick<Edited, 'leftOut'>): { dataset: string; rows: Parts }[] {
  return Array.from(leftOut, ([dataset, ranges]) => ({ dataset, rows: partsOfRanges(ranges) }))
}
