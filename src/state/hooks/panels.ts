import { useState } from 'react'
import { isEdited } from '../dataset/edited.ts'
import { callsFor, type PanelName } from '../dataset/panels.ts'
import { TIME_VIEW } from '../dataset/timeline.ts'
import { usePreference } from './app.ts'
import { useDisplay, useEdits, useInfo, useSelection, useTarget } from './dataset.ts'

export interface Panels {
  isOpen: (panel: PanelName) => boolean
  /** Folds them all if any is open, and else opens them. */
  toggle: (...panels: PanelName[]) => void
}

/**
 * A panel starts open where the column calls for it. The user's choice is remembered apart for the columns that do and
 * those that do not, so that opening the stride editor for one PNG does not fold it for arrays, nor the reverse.
 */
export function usePanels(): Panels {
  const info = useInfo()
  const name = useSelection((state) => state.column)
  const [chosen, setChosen] = usePreference('panels')
  const wasEdited = useWasEdited(name)
  const column = info.columns.find((candidate) => candidate.name === name)
  const isTime = useDisplay(({ view }) => view === TIME_VIEW) && info.rows > 1
  const occasion = { rows: info.rows, column, isTime }
  const keyOf = (panel: PanelName): string => (callsFor(panel, occasion) ? panel : `${panel}, uncalled`)
  const isOpen = (panel: PanelName): boolean =>
    chosen[keyOf(panel)] ?? (callsFor(panel, occasion) || (panel === 'layout' && wasEdited))
  return {
    isOpen,
    toggle(...panels) {
      const opens = !panels.some(isOpen)
      setChosen({ ...chosen, ...Object.fromEntries(panels.map((panel) => [keyOf(panel), opens])) })
    },
  }
}

/** Choosing rows to edit counts. It stays true after Undo, so that the editor does not fold under the pointer. */
function useWasEdited(column: string | null): boolean {
  const hasEdits = useEdits((state) => isEdited(state, column))
  const isAimed = useTarget(({ rows }) => rows !== null)
  const [last, setLast] = useState<string | null>(null)
  if ((hasEdits || isAimed) && last !== column) setLast(column)
  return column !== null && last === column
}
