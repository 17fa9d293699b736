import { Undo2 } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react'
import { isProblem } from '../../core/doctor/finding.ts'
import { countRows, unionOf, rangesWithin } from '../../core/recipe/ranges.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import { EPISODE_FIELD } from '../../jobs/export/episode-field.ts'
import { countLeftOut } from '../../state/dataset/left-out.ts'
import { isLeftOut, isProposed, type Proposal, proposalsOf, repair } from '../../state/dataset/repair.ts'
import { useDataset, useEdits, useScan } from '../../state/hooks/dataset.ts'
import { Checkbox } from '../common/Checkbox.tsx'
import { Dialog } from '../common/Dialog.tsx'
import { Notice } from '../common/Notice.tsx'
import { Verdict } from '../findings/Verdict.tsx'
import { ProposalCard } from './ProposalCard.tsx'
import styles from './repair.module.css'

const GROUPS: { title: string; holds: (proposal: Proposal) => boolean }[] = [
  { title: 'Fixes', holds: isProposed },
  { title: 'Changes that you may want', holds: ({ fix, finding }) => fix !== null && !isProblem(finding) },
  { title: 'Rows that no recipe mends', holds: ({ rows }) => rows.length > 0 },
  { title: 'Problems with no fix', holds: ({ fix, rows }) => !fix && rows.length === 0 },
]

const fixes = (count: number): string => plural(count, 'fix', 'fixes')

/** A row that two findings name is counted once. */
function countOf(proposals: Proposal[]): number {
  const byDataset = [...Map.groupBy(proposals, ({ dataset }) => dataset).values()]
  return byDataset.reduce((sum, own) => sum + countRows(unionOf(own.flatMap(({ rows }) => rangesWithin(rows)))), 0)
}

function actionOf(ticked: Proposal[], wholeEpisodes: boolean): string {
  const applied = ticked.filter(({ fix }) => fix).length
  const rows = countOf(ticked)
  const leaving = wholeEpisodes ? `the episodes of ${plural(rows, 'row')}` : plural(rows, 'row')
  if (rows === 0) return applied > 0 ? `Apply ${fixes(applied)}` : 'Apply'
  return applied > 0 ? `Apply ${fixes(applied)} and leave out ${leaving}` : `Leave out ${leaving}`
}

export default function RepairDialog({ onClose }: { onClose: () => void }): ReactNode {
  const dataset = useDataset()
  const { edits, scan, fields } = dataset
  const { result, isStale } = useScan()
  const edited = useEdits()
  const [stage, setStage] = useState<'checking' | 'checked' | 'unfinished'>('checking')
  const [choices, setChoices] = useState(new Map<string, boolean>())
  const [wholeEpisodes, setWholeEpisodes] = useState(false)
  const [done, setDone] = useState<{ fixes: number; step: unknown } | null>(null)

  /** A fix for rows by number is only as whole as the check that found them. */
  async function check(first?: () => unknown): Promise<void> {
    setStage('checking')
    await first?.()
    setStage((await scan.checkEveryRow()) ? 'checked' : 'unfinished')
  }
  const start = useEffectEvent(() => scan.checkEveryRow().then((isRead) => setStage(isRead ? 'checked' : 'unfinished')))
  useEffect(() => void start(), [])

  const isReady = stage === 'checked' && !isStale
  const proposals = useMemo(() => (isReady && result ? proposalsOf(result.report) : []), [isReady, result])
  const open = proposals.filter((proposal) => !isLeftOut(edited, proposal))
  const isTicked = (proposal: Proposal): boolean => choices.get(proposal.key) ?? isProposed(proposal)
  const ticked = open.filter(isTicked)
  const canAct = open.some(({ fix, rows }) => fix ?? rows.length > 0)
  const isDone = done !== null && done.step === edited.past.at(-1)
  const leftOut = countLeftOut(edited)
  const settled = proposals.filter((proposal) => isProblem(proposal.finding) && !open.includes(proposal)).length

  async function apply(): Promise<void> {
    if (!(await repair(dataset, ticked, wholeEpisodes))) return
    setDone({ fixes: ticked.filter(({ fix }) => fix).length, step: edits.getState().past.at(-1) })
    // What is left after a repair has not been agreed to.
    setChoices(new Map([...choices].filter(([, isOn]) => !isOn)))
  }

  const footer = (
    <>
      <span className={styles.aside}>Your files stay as they are. Export writes the repaired ones.</span>
      {isDone && (
        <button disabled={stage === 'checking'} onClick={() => void check(edits.undo)}>
          <Undo2 /> Undo
        </button>
      )}
      {stage === 'unfinished' && <button onClick={() => void check()}>Check every row</button>}
      <button className={isDone && ticked.length === 0 ? 'primary' : undefined} onClick={onClose}>
        {isDone ? 'Done' : canAct ? 'Cancel' : 'Close'}
      </button>
      {canAct && (!isDone || ticked.length > 0) && (
        <button className="primary" disabled={ticked.length === 0} onClick={() => void check(apply)}>
          {actionOf(ticked, wholeEpisodes)}
        </button>
      )}
    </>
  )

  return (
    <Dialog title="Repair all" width={760} onClose={onClose} footer={footer}>
      {isDone && (
        <p role="status">
          <b>{done.fixes > 0 ? `${fixes(done.fixes)} applied.` : 'No value was changed.'}</b>
          {leftOut > 0 && ` Exports leave out ${plural(leftOut, 'row')}.`}
          {isReady && ' Every row was then checked again.'}
        </p>
      )}
      {stage === 'checking' ? (
        <p role="status" className="muted">
          Checking every row…
        </p>
      ) : (
        <Verdict />
      )}
      {stage === 'unfinished' && (
        <Notice tone="warning">Not every row was read, so a fix could miss some. Check every row to go on.</Notice>
      )}
      {settled > 0 && (
        <Notice tone="info">
          {settled === 1 ? '1 problem lies' : `${formatCount(settled)} problems lie`} only in rows that exports leave
          out.
        </Notice>
      )}
      {GROUPS.map(({ title, holds }) => {
        const own = open.filter(holds).sort((a, b) => Number(isProblem(b.finding)) - Number(isProblem(a.finding)))
        const hasEpisodes = own[0]?.rows.length > 0 && fields.some(({ name }) => name === EPISODE_FIELD)
        return (
          own.length > 0 && (
            <section key={title} className={styles.group} aria-label={title}>
              <h3 className="caps">{title}</h3>
              <ul>
                {own.map((proposal) => (
                  <ProposalCard
                    key={proposal.key}
                    proposal={proposal}
                    isTicked={isTicked(proposal)}
                    onTick={(isOn) => setChoices(new Map(choices).set(proposal.key, isOn))}
                  />
                ))}
              </ul>
              {hasEpisodes && (
                <Checkbox className="row" checked={wholeEpisodes} onChange={setWholeEpisodes}>
                  Leave out their whole episodes, so that no episode has a gap
                </Checkbox>
              )}
            </section>
          )
        )
      })}
    </Dialog>
  )
}
