import type { DisplayStore } from './display.ts'
import type { Edits } from './edits.ts'
import { type Findings, reportIn } from './findings.ts'
import type { Scan } from './scan.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'

interface Parts {
  selection: SelectionStore
  edits: Edits
  scan: Scan
  findings: Findings
  display: DisplayStore
}

/**
 * Opens a flat column on its preview where the doctor is sure of a picture: once each time that it is selected, and
 * never against an edit, a view or a zoom of the user's own, such as a link may hold.
 */
export function previewFlatPictures(
  { source, signal }: Scope,
  { selection, edits, scan, findings, display }: Parts,
): void {
  let settled: string | null = null

  function follow(): void {
    const { column } = selection.getState()
    if (column === null || column === settled) return
    settled = null
    const report = reportIn(scan.getState(), source.member.name, column)
    if (!report || scan.getState().isStale) return
    settled = column
    const { fix } = report.findings.find(({ kind }) => kind === 'shape-missing') ?? {}
    const { recipes, rules, preview } = edits.getState()
    const { view, camera } = display.getState()
    const isUntouched = !recipes.has(column) && !rules.has(column) && !preview && camera.zoom === 1
    const isWanted = (view === null || view === 'gallery') && !findings.getState().dismissed.includes(column)
    if (fix && report.candidates.length === 0 && isUntouched && isWanted) findings.previewFix(column, fix)
  }

  selection.subscribe(follow)
  signal.addEventListener('abort', scan.subscribe(follow))
}
