import { Redo2, RotateCcw, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { isEdited } from '../../state/dataset/edited.ts'
import { useDataset, useEdits, useSelection, useShown } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import { Section } from '../common/Section.tsx'
import { RuleList } from '../rules/RuleList.tsx'
import { TargetRows } from '../rules/TargetRows.tsx'
import { TargetSelect } from '../rules/TargetSelect.tsx'
import { LayoutEditor } from './LayoutEditor.tsx'

export function LayoutPanel(): ReactNode {
  const { edits, editor, selection, target } = useDataset()
  const { undo, redo } = edits
  const { draft } = useStore(editor)
  const misfit = useShown((state) => state.error)
  const column = useSelection((state) => state.column)
  const loaded = useSelection((state) => state.loaded)
  const canUndo = useEdits((state) => state.past.length > 0)
  const canRedo = useEdits((state) => state.future.length > 0)
  const edited = useEdits((state) => isEdited(state, column))
  const reset = (): void => {
    if (edited) edits.setColumn(column!, { recipe: {} })
  }
  useShortcut({ keys: ['Shift+R'], label: "Reset to the file's layout", group: 'Layout' }, reset)
  useShortcut(
    { keys: ['x'], label: 'Choose this row for a rule', group: 'Layout' },
    () => void target.toggle(selection.getState().row),
  )

  const actions = (
    <>
      <TargetSelect />
      <IconButton Icon={Undo2} label="Undo" disabled={!canUndo} onClick={undo} />
      <IconButton Icon={Redo2} label="Redo" disabled={!canRedo} onClick={redo} />
      <IconButton Icon={RotateCcw} label="Reset the layout" disabled={!edited} onClick={reset} />
    </>
  )

  let absence = 'Select a tensor column to see its layout.'
  if (loaded?.layout) absence = misfit ?? 'Finding the rows of the rules…'
  else if (loaded) absence = `Row ${loaded.row} ${loaded.error ? 'cannot be read' : 'is null'}, so it has no layout.`
  else if (column !== null) absence = 'There is no row to show yet.'

  return (
    <Section title="Layout" actions={actions}>
      <TargetRows />
      <RuleList column={column} />
      {loaded && draft ? (
        <LayoutEditor key={loaded.column} column={loaded.column} editor={{ ...editor, ...draft }} />
      ) : (
        <p className="muted">{absence}</p>
      )}
    </Section>
  )
}
