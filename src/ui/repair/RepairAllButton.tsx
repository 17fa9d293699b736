import { WandSparkles } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useMemo, useState } from 'react'
import { createPortal } from 'react-dom'
import { isProblem } from '../../core/doctor/finding.ts'
import { isLeftOut, proposalsOf } from '../../state/dataset/repair.ts'
import { useEdits, useScan } from '../../state/hooks/dataset.ts'

const RepairDialog = lazy(() => import('./RepairDialog.tsx'))

/** There while a problem can be mended or left out. Its dialog outlasts the problems. */
export function RepairAllButton(): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const report = useScan(({ result }) => result?.report)
  const proposals = useMemo(
    () => (report ? proposalsOf(report).filter(({ finding }) => isProblem(finding)) : []),
    [report],
  )
  const hasWork = useEdits((edited) =>
    proposals.some((one) => one.fix ?? (one.rows.length > 0 && !isLeftOut(edited, one))),
  )
  return (
    <>
      {hasWork && (
        <button className="primary" title="Check every row, and choose among the fixes" onClick={() => setOpen(true)}>
          <WandSparkles /> Repair all…
        </button>
      )}
      <Suspense>{isOpen && createPortal(<RepairDialog onClose={() => setOpen(false)} />, document.body)}</Suspense>
    </>
  )
}
