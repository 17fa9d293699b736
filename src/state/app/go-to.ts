import type { Recipe } from '../../core/recipe/recipe.ts'
import type { DatasetState } from '../dataset/dataset.ts'
import type { AppState } from './app.ts'

/** Something in the collection that the Overview or a finding points at. What it leaves out stays as it is. */
export interface Place {
  dataset: string
  column?: string
  row?: number
  /** Narrows the table to these rows. */
  only?: { label: string; rows: number[] }
  /** Another column to lay over it. */
  overlay?: string
  /** Shown without being applied. Unless it `fitsAll`, it is for this row alone. */
  preview?: { column: string; fix: Recipe; fitsAll: boolean }
}

/** Leaves the Overview for a place, in this split or another. */
export async function goTo({ navigation, opening }: AppState, place: Place): Promise<void> {
  const from = navigation.getState().current!
  const member = from.scan.members.find(({ name }) => name === place.dataset)!
  if (member.name !== from.source.member.name) await opening.openSource({ ...from.source, member })
  const { current } = navigation.getState()
  if (current?.source.member.name === member.name) show(current, place)
}

function show(state: DatasetState, place: Place): void {
  const { overview, selection, rowOrder, display, edits, findings } = state
  const { column = selection.getState().column, row = selection.getState().row, only, overlay, preview } = place
  overview.setState({ isOpen: false })
  edits.setPreview(null)
  selection.select({ column, row })
  if (only) rowOrder.showOnlyRows(only.label, only.rows)
  if (overlay !== undefined) {
    display.setComparison({ column: overlay, overlay: true })
    display.setView('compare')
  }
  if (preview) findings.previewFix(preview.column, preview.fix, preview.fitsAll ? undefined : row)
}
