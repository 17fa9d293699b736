import { Redo2, RotateCcw, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { familyOf } from '../../state/app/source.ts'
import { appliedRecipe } from '../../state/dataset/edits.ts'
import { useDataset, useEdits, useSelection } from '../../state/hooks/dataset.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { Section } from '../common/Section.tsx'
import { LayoutEditor } from './LayoutEditor.tsx'

export function LayoutPanel(): ReactNode {
  const { edits, editor, source } = useDataset()
  const { setRecipe, undo, redo } = edits
  const { draft } = useStore(editor)
  const family = familyOf(source).length
  const column = useSelection((state) => state.column)
  const loaded = useSelection((state) => state.loaded)
  const canUndo = useEdits((state) => state.past.length > 0)
  const canRedo = useEdits((state) => state.future.length > 0)
  const edited = useEdits((state) => !isEmptyRecipe(appliedRecipe(state, column)))
  const reset = (): void => {
    if (edited) setRecipe(column!, {})
  }
  useShortcut({ keys: ['Mod+z'], label: 'Undo an edit', group: 'Layout' }, undo)
  useShortcut({ keys: ['Mod+Shift+z', 'Mod+y'], label: 'Redo an edit', group: 'Layout' }, redo)
  useShortcut({ keys: ['Shift+R'], label: "Reset to the file's layout", group: 'Layout' }, reset)

  const actions = [
    { label: 'Undo', Icon: Undo2, enabled: canUndo, run: undo },
    { label: 'Redo', Icon: Redo2, enabled: canRedo, run: redo },
    { label: 'Reset the layout', Icon: RotateCcw, enabled: edited, run: reset },
  ].map(({ label, Icon, enabled, run }) => (
    <button key={label} className="quiet icon" aria-label={label} title={label} disabled={!enabled} onClick={run}>
      <Icon />
    </button>
  ))

  let absence = 'Select a tensor column to see its layout.'
  if (loaded) absence = `Row ${loaded.row} ${loaded.error ? 'cannot be read' : 'is null'}, so it has no layout.`
  else if (column !== null) absence = 'There is no row to show yet.'

  return (
    <Section title="Layout" actions={actions}>
      {loaded && draft ? (
        <LayoutEditor key={loaded.column} column={loaded.column} editor={{ ...editor, ...draft }} />
      ) : (
        <p className="muted">{absence}</p>
      )}
      {edited && family > 1 && <p className="muted">Edits hold for all {family} splits.</p>}
    </Section>
  )
}
