import { Stethoscope } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDataset, useFindings, useSelection } from '../../state/hooks/dataset.ts'

export function CheckButton(): ReactNode {
  const { checkEveryRow } = useDataset().findings
  const column = useSelection((state) => state.column)
  const isChecking = useFindings((state) => state.checking !== null)
  return (
    <button
      disabled={column === null || isChecking}
      title="Look through the whole column for odd layouts, NaN and constant rows"
      onClick={() => void checkEveryRow(column!)}
    >
      <Stethoscope />
      Check every row
    </button>
  )
}
