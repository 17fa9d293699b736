import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { isProblem } from '../../core/doctor/finding.ts'
import { formatShape } from '../../core/text/format.ts'
import { fixOf } from '../../jobs/scan/repairs.ts'
import {
  useDataset,
  useEdits,
  useFindings,
  useIsPreviewed,
  useReport,
  useScan,
  useSelection,
} from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { ExhibitPicture } from './ExhibitPicture.tsx'
import styles from './FindingBanner.module.css'
import { PreviewBanner } from './PreviewBanner.tsx'

/** Offers the layout that the values show, above the picture, until the user has given the column one of their own. */
export function FindingBanner(): ReactNode {
  const { edits, findings, source } = useDataset()
  const column = useSelection((state) => state.column)
  const { result, isStale } = useScan()
  const report = useReport(column)
  const finding = report?.findings.find(({ fix, example }) => fix && example)
  const isDismissed = useFindings(({ dismissed }) => column !== null && dismissed.includes(column))
  const own = useEdits(({ recipes }) => recipes.get(column ?? ''))
  const isPreviewed = useIsPreviewed(column ?? '', finding?.fix ?? undefined)
  if (column === null || !report?.layout || !finding?.fix || isDismissed || own?.as || own?.permutation)
    return <PreviewBanner />

  const { fix, example, title } = finding
  const dataset = result!.report.datasets.find(({ name }) => name === source.member.name)!
  const isRepair = isProblem(finding)
  const found = fix.as
    ? formatShape(report.layout.shape, report.layout.dimNames)
    : `permutation ${fix.permutation?.join(', ')}`
  return (
    <div className={styles.banner} data-problem={isRepair} role="status">
      <ExhibitPicture picture={{ dataset: dataset.name, column, ...example! }} size={40} />
      <p>
        <strong>{title}</strong>
        <span>
          {isPreviewed ? 'Previewing' : 'The values fit'} <span className="mono">{found}</span>
        </span>
      </p>
      <button
        aria-pressed={isPreviewed}
        disabled={isStale}
        onClick={() => (isPreviewed ? edits.setPreview(null) : findings.previewFix(column, fix))}
      >
        Preview
      </button>
      <button
        className="primary"
        disabled={isStale}
        onClick={() => findings.applyFix(fixOf(result!.report, dataset, column, finding)!)}
      >
        {isRepair ? 'Repair' : isPreviewed ? 'Keep this shape' : 'Show the pictures'}
      </button>
      <IconButton Icon={X} label="Dismiss" onClick={() => findings.dismissBanner(column)} />
    </div>
  )
}
