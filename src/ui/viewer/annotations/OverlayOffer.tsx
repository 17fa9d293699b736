import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import { isNamedAsMask } from '../../../core/doctor/whole/standard.ts'
import { isNamedAsShapes } from '../../../core/render/annotations/annotation.ts'
import { useDataset, useInfo } from '../../../state/hooks/dataset.ts'
import { namedPartner } from './partner.ts'

/** More are a checkpoint, in which a name such as `box_head.weight` is no annotation. */
const MOST_COLUMNS = 24

/** One click from a picture to its mask or its boxes. */
export function OverlayOffer({ column }: { column: string }): ReactNode {
  const { setComparison, setView } = useDataset().display
  const info = useInfo()
  const partner = namedPartner(info, column)
  if (partner === undefined || info.columns.length > MOST_COLUMNS || isNamedAsMask(column) || isNamedAsShapes(column)) return null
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
