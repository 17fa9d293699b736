import { FileCode, FileDown, FileUp } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { shellCommand } from '../../core/codegen/shell.ts'
import { messageOf } from '../../core/errors.ts'
import { TARGETS, withoutSuffix } from '../../formats/writers/targets.ts'
import { convertArguments, type ExportOrder } from '../../jobs/export/order.ts'
import { parseRecipeFile } from '../../jobs/export/recipe-file.ts'
import { loadEdits } from '../../state/dataset/export-options.ts'
import { orderOf } from '../../state/dataset/export-order.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { CopyButton } from '../common/CopyButton.tsx'
import { FileInput } from '../common/FileInput.tsx'
import { Notice } from '../common/Notice.tsx'
import { saveBlob } from '../common/save-blob.ts'
import styles from './Export.module.css'

/** Linux takes no longer argument than 128 KiB, and `sh -c` gets a whole command as one. */
const LONGEST_COMMAND = 2 ** 17
const SHOWN_LENGTH = 600

/** The same export as a command, a script or a saved recipe. */
export function TakeHome({ order }: { order: ExportOrder | null }): ReactNode {
  const dataset = useDataset()
  const { call, exportOptions, edits } = dataset
  const picker = useRef<HTMLInputElement>(null)
  const [outcome, setOutcome] = useState<{ tone: 'error' | 'info'; text: string } | null>(null)

  const command = order && shellCommand(convertArguments(order))
  const attempt = (work: () => Promise<string | void>): void =>
    void work().then(
      (text) => setOutcome(text ? { tone: 'info', text } : null),
      (cause: unknown) => setOutcome({ tone: 'error', text: messageOf(cause) }),
    )

  /** With every edit, also where the export fails or takes one column alone. */
  const wholeOrder = (): ExportOrder => {
    const options = exportOptions.getState()
    if (order && !TARGETS[options.target].bareArray) return order
    return orderOf(
      dataset,
      { ...options, target: 'parquet', rows: 'all' },
      { edited: edits.getState(), column: null, filtered: null },
    )
  }
  const saveScript = async (): Promise<void> =>
    saveBlob('convert.py', new Blob([await call('exportScript', { order: order! })]))
  const saveRecipe = async (): Promise<string | void> => {
    const whole = wholeOrder()
    const { edits: columns, drop = [], leaveOut = [] } = whole.conversion
    if (columns.length + drop.length === 0) return 'There is no edit to save yet.'
    const name = withoutSuffix(whole.toFolder ? `${whole.output}.zip` : whole.output).replace(/-fixed$/, '')
    saveBlob(`${name}.recipe.json`, new Blob([await call('exportRecipe', { order: whole })]))
    if (leaveOut.length > 0) return 'A recipe leaves no rows out. The command has those that you chose.'
  }
  const load = async (file: File): Promise<string> => {
    const saved = parseRecipeFile(new Uint8Array(await file.arrayBuffer()), file.name)
    loadEdits(dataset, await call('fitRecipe', { order: wholeOrder(), saved }), saved.drop)
    return `Loaded ${file.name} in place of the edits. Undo brings them back.`
  }

  return (
    <details className={styles.fold}>
      <summary>Do the same elsewhere: command, Python script, saved recipe</summary>
      <div className={styles.home}>
        {command && command.length < LONGEST_COMMAND && (
          <div className="copyable">
            <code>{command.length > SHOWN_LENGTH ? `${command.slice(0, SHOWN_LENGTH)}…` : command}</code>
            <CopyButton label="Copy the command" text={command} />
          </div>
        )}
        {command && command.length >= LONGEST_COMMAND && (
          <p className="muted">There are too many rows or files to list in a command.</p>
        )}
        <div className="row">
          <button disabled={!order} onClick={() => attempt(saveScript)}>
            <FileCode /> Save Python script
          </button>
          <button onClick={() => attempt(saveRecipe)}>
            <FileDown /> Save recipe
          </button>
          <button onClick={() => picker.current!.click()}>
            <FileUp /> Load recipe
          </button>
          <FileInput ref={picker} accept=".json" onFiles={([file]) => attempt(() => load(file))} />
        </div>
        {outcome && <Notice tone={outcome.tone}>{outcome.text}</Notice>}
      </div>
    </details>
  )
}
