import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDataset, useInfo } from '../../../state/hooks/dataset.ts'
import { namedPartner } from './partner.ts'

/** More are a checkpoint, in which a name such as `box_head.weight` is no annotation. */
const MOST_COLUMNS = 24

/** One click from a picture to its mask or its boxes. */
export function OverlayOffer({ column }: { column: string }): ReactNode {
  const { setComparison, setView } = useDataset().display
  const info = useInfo()
  const partner = namedPartner(info, column)
  if (partner === undefined || info.columns.length > MOST_COLUMNS || namedPartner(info, null) === column) return null
  const show = (): void => {
    setComparison({ column: partner, overlay: true })
    setView('compare')
  }
  return (
    <button onClick={show}>
      <Layers />
      Show {partner}
    </button>
  )
}
