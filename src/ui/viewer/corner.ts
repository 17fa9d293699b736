import type { Box } from '../../core/render/exact.ts'
import type { Size } from './camera.ts'

const MARGIN = 8

/**
 * Where a card goes in an area so as not to cover `avoided`: the first corner that is clear of it. Where none is, the
 * card gives up the height or the width that it must.
 */
export function clearCorner(area: Size, card: Size, avoided: Box): Box {
  const width = Math.min(card.width, area.width - 2 * MARGIN)
  const height = Math.min(card.height, area.height - 2 * MARGIN)
  const roomIn = (gap: number, size: number): number => Math.max(0, Math.min(size, gap - 2 * MARGIN))
  const below = roomIn(area.height - avoided.top - avoided.height, height)
  const right = roomIn(area.width - avoided.left - avoided.width, width)
  const bottom = area.height - MARGIN - height
  const places = [
    { left: MARGIN, top: bottom, width: roomIn(avoided.left, width), height },
    { left: MARGIN, top: area.height - MARGIN - below, width, height: below },
    { left: MARGIN, top: MARGIN, width, height: roomIn(avoided.top, height) },
    { left: area.width - MARGIN - right, top: bottom, width: right, height },
  ]
  const best = places.reduce((a, b) => (b.width * b.height > a.width * a.height ? b : a))
  // An element that fills the area is still in sight around the card.
  return best.width * best.height > 0 ? best : { left: MARGIN, top: bottom, width, height }
}
