import { Stethoscope } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDataset, useScan } from '../../state/hooks/dataset.ts'

export function CheckButton({ isPrimary }: { isPrimary?: boolean }): ReactNode {
  const { checkEveryRow } = useDataset().findings
  const isChecking = useScan(({ work }) => work === 'whole')
  return (
    <button
      className={isPrimary ? 'primary' : undefined}
      disabled={isChecking}
      title="Read every row of every column, in all splits"
      onClick={() => void checkEveryRow()}
    >
      <Stethoscope />
      Check every row
    </button>
  )
}
