import { FileCode, FileDown, FileUp } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { shellCommand } from '../../core/codegen/shell.ts'
import { messageOf } from '../../core/errors.ts'
import { withoutSuffix } from '../../formats/writers/targets.ts'
import { convertArguments } from '../../jobs/export/command.ts'
import { outputName } from '../../jobs/export/output-name.ts'
import { parseRecipeFile, recipeFileText } from '../../jobs/export/recipe-file.ts'
import type { ColumnEdit, ExportRequest } from '../../jobs/export/request.ts'
import { loadEdits } from '../../state/dataset/export-options.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { saveBlob } from '../common/save-blob.ts'
import { CopyButton } from '../common/CopyButton.tsx'
import { Notice } from '../common/Notice.tsx'
import styles from './Export.module.css'

/** More rows than this, listed one by one, pass what a shell takes as one argument. */
const MOST_LISTED_ROWS = 10_000

/** The same export as a command, a script or a saved recipe. */
export function TakeHome({ request, edits }: { request: ExportRequest | null; edits: ColumnEdit[] }): ReactNode {
  const dataset = useDataset()
  const { info, call } = dataset
  const { options, link } = dataset.source
  const picker = useRef<HTMLInputElement>(null)
  const [error, setError] = useState<string | null>(null)

  const input = link?.[0] === 'url' && /^https?:/i.test(link[1]) ? link[1] : info.name
  const output = request && outputName(info, request)
  const tooManyRows = request?.rows && 'indices' in request.rows && request.rows.indices.length > MOST_LISTED_ROWS
  const command = request && !tooManyRows && shellCommand(convertArguments(request, input, output!, info, options))
  const attempt = (work: () => Promise<void>): void =>
    void work().then(
      () => setError(null),
      (cause: unknown) => setError(messageOf(cause)),
    )

  const saveScript = async (): Promise<void> => {
    const script = await call('exportScript', { request: request!, input, output: output! })
    saveBlob('convert.py', new Blob([script]))
  }
  const load = async (file: File): Promise<void> =>
    loadEdits(dataset, parseRecipeFile(new Uint8Array(await file.arrayBuffer()), file.name).edits)

  return (
    <details className={styles.fold}>
      <summary>Do the same elsewhere: command, Python script, saved recipe</summary>
      <div className={styles.home}>
        {command && (
          <div className={styles.command}>
            <code>{command.length > 600 ? `${command.slice(0, 600)}…` : command}</code>
            <CopyButton label="Copy the command" text={command} />
          </div>
        )}
        <div className="row">
          <button disabled={!request} onClick={() => attempt(saveScript)}>
            <FileCode /> Save Python script
          </button>
          <button
            disabled={edits.length === 0}
            onClick={() => saveBlob(`${withoutSuffix(info.name)}.recipe.json`, new Blob([recipeFileText(edits)]))}
          >
            <FileDown /> Save recipe
          </button>
          <button onClick={() => picker.current!.click()}>
            <FileUp /> Load recipe
          </button>
          <input
            ref={picker}
            type="file"
            accept=".json"
            hidden
            onChange={({ target }) => {
              const [file] = target.files!
              target.value = ''
              if (file) attempt(() => load(file))
            }}
          />
        </div>
        {error && <Notice tone="error">{error}</Notice>}
      </div>
    </details>
  )
}
