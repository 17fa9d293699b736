import { type ReactNode, useState } from 'react'
import { indicesAt } from '../../core/render/scene.ts'
import { OverlayOffer } from './annotations/OverlayOffer.tsx'
import { Axes, indexAxis } from './Axes.tsx'
import type { Point } from './camera.ts'
import { Controls } from './Controls.tsx'
import { FalseColourOffer } from './FalseColourOffer.tsx'
import { useGoToFound } from './found.ts'
import { dimLabel, type Layer, type Subject, useDrawing, useFirstAnswer, layerOf } from './layer.ts'
import { Legend } from './Legend.tsx'
import { StripMarks, TileLabels } from './Overlays.tsx'
import { PictureLayer } from './PictureLayer.tsx'
import { Readout, ReadoutCard } from './Readout.tsx'
import styles from './Stage.module.css'
import { pixelAt, Stage } from './Stage.tsx'
import { useViewport } from './use-viewport.ts'

export const PREVIEW_NAME = 'Tensor preview'

export function probedIndices({ scene }: Layer, probe: Point): number[][] {
  const { x, y } = pixelAt(scene, probe)
  return indicesAt(scene, x, y)
}

/** The picture, the grid of channels, and the heat map, which is one plane stretched between axes. */
export function PictureView(subject: Subject): ReactNode {
  const layer = layerOf(subject)
  const { shown, scene } = layer
  const isHeatMap = layer.arrangement === 'plane'
  const viewport = useViewport(scene, isHeatMap)
  const drawn = useDrawing(layer, viewport)
  const [probe, setProbe] = useState<Point | null>(null)
  useFirstAnswer(drawn)
  useGoToFound(layer, viewport, setProbe)

  const stage = (
    <Stage viewport={viewport} probe={probe} onProbe={setProbe}>
      <PictureLayer drawn={drawn} viewport={viewport} label={PREVIEW_NAME} />
      <TileLabels layer={layer} viewport={viewport} />
      <StripMarks layer={layer} viewport={viewport} />
    </Stage>
  )
  const title = (dim: number): string => (dim < 0 ? '' : dimLabel(shown, dim))
  return (
    <>
      <div className={styles.area} data-saved={isHeatMap || undefined}>
        {isHeatMap ? (
          <Axes x={indexAxis(title(scene.x), viewport, 'width')} y={indexAxis(title(scene.y), viewport, 'height')}>
            {stage}
          </Axes>
        ) : (
          stage
        )}
        {probe && (
          <ReadoutCard>
            <Readout shown={shown} indices={probedIndices(layer, probe)} />
          </ReadoutCard>
        )}
      </div>
      <Controls layer={layer} viewport={viewport}>
        <Legend layer={layer} marks={drawn.done?.answer.marks} range={drawn.done?.answer.ranges[0]} />
        {layer.arrangement === 'picture' && <FalseColourOffer layer={layer} />}
        {layer.arrangement === 'picture' && <OverlayOffer column={shown.column} />}
      </Controls>
    </>
  )
}
