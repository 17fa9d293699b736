import type { DisplayStore } from './display.ts'
import { isEdited } from './edited.ts'
import type { Edits, EditsState } from './edits.ts'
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
  /** The preview that was started here. It follows the doctor, whom more rows may make less sure. */
  let started: EditsState['preview'] = null

  function follow(): void {
    const { column } = selection.getState()
    if (column !== settled) settled = null
    const report = reportIn(scan.getState(), source.member.name, column)
    const { preview } = edits.getState()
    const isOurs = preview !== null && preview === started
    if (column === null || !report || scan.getState().isStale || (settled !== null && !isOurs)) return
    settled = column

    const fix = report.candidates.length === 0 && report.findings.find(({ kind }) => kind === 'shape-missing')?.fix
    if (!fix) return isOurs ? edits.setPreview(null) : undefined
    const { view, camera } = display.getState()
    const { dismissed, previewed } = findings.getState()
    const isUntouched = !isEdited(edits.getState(), column) && !preview && camera.zoom === 1
    const isWanted = (view === null || view === 'gallery') && !dismissed.includes(column)
    if (isOurs ? JSON.stringify(fix) === JSON.stringify(previewed?.fix) : !isUntouched || !isWanted) return
    findings.previewFix(column, fix)
    started = edits.getState().preview
  }

  selection.subscribe(follow)
  signal.addEventListener('abort', scan.subscribe(follow))
}
