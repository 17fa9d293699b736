import { GitCompareArrows } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useDataset, useOverview } from '../../state/hooks/dataset.ts'
import { useDiff } from '../../state/hooks/diff.ts'
import { ChooseOther } from './ChooseOther.tsx'

export function DiffButton(): ReactNode {
  const { diff, overview, edits, editor } = useDataset()
  const hasOther = useDiff((state) => state.other !== null)
  const isOverview = useOverview((state) => state.isOpen)
  const isShown = useDiff((state) => state.isOpen) && !isOverview
  const [isChoosing, setChoosing] = useState(false)
  const press = (): void => {
    editor.discard()
    edits.setPreview(null)
    if (!hasOther) return setChoosing(true)
    overview.setState({ isOpen: false })
    diff.change({ isOpen: !isShown })
  }
  return (
    <>
      <button aria-pressed={isShown} title="Compare with another file or split, or with the original" onClick={press}>
        <GitCompareArrows />
        {hasOther ? 'Comparison' : 'Compare with…'}
      </button>
      {isChoosing && <ChooseOther onClose={() => setChoosing(false)} />}
    </>
  )
}
