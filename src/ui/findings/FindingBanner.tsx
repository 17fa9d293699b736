import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { isProblem } from '../../core/doctor/finding.ts'
import { formatShape } from '../../core/text/format.ts'
import {
  useDataset,
  useEdits,
  useFindings,
  useIsPreviewed,
  useReport,
  useSelection,
} from '../../state/hooks/dataset.ts'
import { Thumbnail } from '../viewer/Thumbnail.tsx'
import styles from './FindingBanner.module.css'

/** Offers the column's fix above the picture, until the user has given the column a layout of their own. */
export function FindingBanner(): ReactNode {
  const { setPreview } = useDataset().edits
  const { applyFix, dismissBanner, previewFix } = useDataset().findings
  const column = useSelection((state) => state.column)
  const report = useReport(column)
  const finding = report?.findings.find(({ fix }) => fix)
  const isDismissed = useFindings(({ dismissed }) => column !== null && dismissed.includes(column))
  const own = useEdits(({ recipes }) => recipes.get(column ?? ''))
  const isPreviewed = useIsPreviewed(column ?? '', finding?.fix ?? {})
  if (column === null || !report?.layout || !finding?.fix || isDismissed || own?.as || own?.permutation) return null

  const { fix, example, title } = finding
  const isRepair = isProblem(finding)
  const found = fix.as
    ? formatShape(report.layout.shape, report.layout.dimNames)
    : `permutation ${fix.permutation?.join(', ')}`
  return (
    <div className={styles.banner} data-problem={isRepair} role="status">
      {example && <Thumbnail column={column} row={example.row} recipe={example.recipe} size={40} />}
      <p>
        <strong>{title}</strong>
        <span>
          {isPreviewed ? 'Previewing' : 'The values fit'} <span className="mono">{found}</span>
        </span>
      </p>
      <button aria-pressed={isPreviewed} onClick={() => (isPreviewed ? setPreview(null) : previewFix(column, fix))}>
        Preview
      </button>
      <button className="primary" onClick={() => applyFix(column, fix)}>
        {isRepair ? 'Repair' : 'Show the pictures'}
      </button>
      <button className="quiet icon" aria-label="Dismiss" title="Dismiss" onClick={() => dismissBanner(column)}>
        <X />
      </button>
    </div>
  )
}
