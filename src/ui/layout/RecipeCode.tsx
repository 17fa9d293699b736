import { type ReactNode, useState } from 'react'
import type { Library } from '../../core/codegen/expressions.ts'
import { shellCommand } from '../../core/codegen/shell.ts'
import { messageOf } from '../../core/errors.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { shownRecipe, shownRules } from '../../state/dataset/edits.ts'
import { commandOf } from '../../state/dataset/export-order.ts'
import { rowCode } from '../../state/dataset/row-code.ts'
import { useDataset, useEdits, useInfo, useSelection } from '../../state/hooks/dataset.ts'
import { useRowRules } from '../../state/hooks/rules.ts'
import { useCall } from '../../state/hooks/use-call.ts'
import { CopyButton } from '../common/CopyButton.tsx'
import styles from './RecipeCode.module.css'

const LABELS: Record<Library | 'command', string> = {
  command: 'Command',
  numpy: 'numpy',
  torch: 'PyTorch',
  einops: 'einops',
}

type Kind = keyof typeof LABELS

/** A column's recipe as something to take away. */
export function RecipeCode({ column }: { column: string }): ReactNode {
  const dataset = useDataset()
  const [kind, setKind] = useState<Kind>('command')
  const recipe = useEdits((state) => shownRecipe(state, column))
  const layout = useRowLayout(column)
  const rules = useEdits((state) => shownRules(state, column))
  const own = useRowRules(
    column,
    useSelection((state) => state.row),
  )
  let code: string | null = null
  let absence = 'Select a row that holds a tensor.'
  try {
    if (kind === 'command') code = shellCommand(commandOf(dataset, [{ column, rules, recipe }]))
    else if (layout && own) code = rowCode(kind, layout, rules, own, recipe)
  } catch (error) {
    absence = messageOf(error)
  }

  return (
    <div className={styles.code}>
      <div className={styles.kinds} role="group" aria-label="Kind of code">
        {(Object.keys(LABELS) as Kind[]).map((name) => (
          <button key={name} type="button" className="quiet" aria-pressed={name === kind} onClick={() => setKind(name)}>
            {LABELS[name]}
          </button>
        ))}
        {code && <CopyButton text={code} label="Copy the code" />}
      </div>
      {code ? (
        <pre>
          {code.split('\n').map((line, at) => (
            <span key={at} className={line.startsWith('#') ? 'muted' : undefined}>
              {`${line}\n`}
            </span>
          ))}
        </pre>
      ) : (
        <p className="muted">{absence}</p>
      )}
    </div>
  )
}

/** The selected row's layout in this column, or else what the column declares. */
function useRowLayout(column: string): Layout | null {
  const { loaded, row } = useSelection()
  const declared = useInfo().columns.find(({ name }) => name === column)
  const asked = useCall('layout', loaded?.column === column || declared?.shape ? null : { column, row })
  if (loaded?.column === column && loaded.layout) return loaded.layout
  if (declared?.shape) return { ...declared, shape: declared.shape }
  return asked.pending || loaded?.column === column ? null : asked.answer
}
