import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import { isNamedAsShapes } from '../../../core/render/annotations/annotation.ts'
import { useDataset } from '../../../state/hooks/dataset.ts'
import { isNamedAsPlane, namedPartner } from './partner.ts'

/** More are a checkpoint, in which a name such as `box_head.weight` is no annotation. */
const MOST_COLUMNS = 24

/** One click from a picture to its mask or its boxes, and from those to the picture. */
export function OverlayOffer({ column }: { column: string }): ReactNode {
  const { info, firstColumn, selection, display } = useDataset()
  const isAnnotation = isNamedAsPlane(column) || isNamedAsShapes(column)
  const [picture, partner] = isAnnotation ? [firstColumn, column] : [column, namedPartner(info, column)]
  if (!picture || !partner || picture === partner || info.columns.length > MOST_COLUMNS) return null
  const show = (): void => {
    if (isAnnotation) selection.select({ column: picture })
    display.setComparison({ column: partner, overlay: true })
    display.setView('compare')
  }
  return (
    <button onClick={show}>
      <Layers />
      {isAnnotation ? `Show on ${picture}` : `Show ${partner}`}
    </button>
  )
}
