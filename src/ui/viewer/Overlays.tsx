import type { ReactNode } from 'react'
import type { Box } from '../../core/render/exact.ts'
import { pixelsShowing } from '../../core/render/locate.ts'
import { tileCorner, tileIndex } from '../../core/render/scene.ts'
import { usePointer } from '../../state/hooks/dataset.ts'
import { placePart, visibleRegion } from './camera.ts'
import { dimLabel, type Layer } from './layer.ts'
import styles from './Stage.module.css'
import type { Viewport } from './use-viewport.ts'

interface OverlayProps {
  layer: Layer
  viewport: Viewport
}

interface OutlineProps {
  viewport: Viewport
  part: Box
  linked?: boolean
  probed?: true
}

export function Outline({ viewport, part, linked, probed }: OutlineProps): ReactNode {
  return (
    <div
      className={styles.outline}
      style={placePart(viewport.scene, viewport.box, part)}
      data-linked={linked}
      data-probed={probed}
    />
  )
}

/** Marks the pixels of what is pointed at in the memory strip. */
export function StripMarks({ layer: { shown, scene }, viewport }: OverlayProps): ReactNode {
  const elements = usePointer(({ pointed }) => (pointed?.from === 'strip' ? pointed.elements : null))
  if (!elements) return null
  return pixelsShowing(shown.plan.logical, scene, elements).map((part, key) => (
    <Outline key={key} viewport={viewport} part={part} linked />
  ))
}

/** Smaller tiles would be hidden by their labels. */
const LABELLED_TILE = 44
/** A tile with fewer elements to a side, such as a kernel, would lose a whole one to its label unless it is larger. */
const COARSE_TILE = { elements: 6, size: 128 }

export function TileLabels({ layer: { shown, scene }, viewport: { box, frame } }: OverlayProps): ReactNode {
  const { width, height, gap, columns, count } = scene.tile
  const size = placePart(scene, box, { left: 0, top: 0, width, height })
  const least = Math.max(width, height) < COARSE_TILE.elements ? COARSE_TILE.size : LABELLED_TILE
  if (scene.tiled.length === 0 || Math.min(size.width, size.height) < least) return null
  const { x, y } = visibleRegion(scene, box, frame)
  const labels: ReactNode[] = []
  for (let row = Math.floor(y.first / (height + gap)); row * (height + gap) < y.first + y.count; row++) {
    for (let column = Math.floor(x.first / (width + gap)); column * (width + gap) < x.first + x.count; column++) {
      const tile = row * columns + column
      if (tile >= count) break
      const [corner, index] = [tileCorner(scene, tile), tileIndex(scene, tile)]
      const { left, top } = placePart(scene, box, { left: corner.x, top: corner.y, width, height })
      const named = shown.plan.logicalNames && size.width >= LABELLED_TILE * 2
      labels.push(
        <span key={tile} className={styles.label} style={{ left: Math.max(0, left), top: Math.max(0, top) }}>
          {scene.tiled.map((dim) => (named ? `${dimLabel(shown, dim)}=` : '') + index[dim]).join(', ')}
        </span>,
      )
    }
  }
  return labels
}
