import { GitCompareArrows } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useDataset, useDiff, useOverview } from '../../state/hooks/dataset.ts'
import { ChooseOther } from './ChooseOther.tsx'
import styles from './diff.module.css'

export function DiffButton(): ReactNode {
  const { diff, overview, endPreviews } = useDataset()
  const hasOther = useDiff((state) => state.other !== null)
  const isOverview = useOverview((state) => state.isOpen)
  const isShown = useDiff((state) => state.isOpen) && !isOverview
  const [isChoosing, setChoosing] = useState(false)
  const label = hasOther ? 'Comparison' : 'Compare with…'
  const press = (): void => {
    endPreviews()
    if (!hasOther) return setChoosing(true)
    overview.setState({ isOpen: false })
    diff.change({ isOpen: !isShown })
  }
  return (
    <>
      <button
        aria-label={label}
        aria-pressed={isShown}
        title="Compare with another file or split, or with the original"
        onClick={press}
      >
        <GitCompareArrows />
        <span className={styles.words}>{label}</span>
      </button>
      {isChoosing && <ChooseOther onClose={() => setChoosing(false)} />}
    </>
  )
}
