import { type ReactNode, useState } from 'react'
import { isMask, isOutlined, isShapes, partnerLook } from '../../core/render/annotations/annotation.ts'
import { linkedLook } from '../../core/render/annotations/mask.ts'
import { identity } from '../../core/tensor/permutation.ts'
import { useDataset, useDisplay, useInfo, useLook } from '../../state/hooks/dataset.ts'
import { useStatistics } from '../../state/hooks/use-statistics.ts'
import type { Judged } from '../../worker/calls/annotations.ts'
import { Select } from '../common/Select.tsx'
import { AnnotationControls } from './annotations/AnnotationControls.tsx'
import { classesOf, ClassLegend } from './annotations/ClassLegend.tsx'
import { partnersOf, useJudged, usePartner, useShownRow } from './annotations/partner.ts'
import { ShapesLayer } from './annotations/ShapesLayer.tsx'
import { useShapes } from './annotations/use-shapes.ts'
import { placePart, type Point } from './camera.ts'
import controls from './Controls.module.css'
import { Controls } from './Controls.tsx'
import { useGoToFound } from './found.ts'
import { type Drawn, type Layer, type Subject, useDrawing, useFirstAnswer, layerOf } from './layer.ts'
import { Legend } from './Legend.tsx'
import { StripMarks } from './Overlays.tsx'
import { PictureLayer } from './PictureLayer.tsx'
import { PREVIEW_NAME, probedIndices } from './PictureView.tsx'
import { Readout, ReadoutCard } from './Readout.tsx'
import styles from './Stage.module.css'
import { Stage } from './Stage.tsx'
import { useViewport } from './use-viewport.ts'

const COMPARED_NAME = 'Compared column'
/** The read-out lists the scores of so many classes. */
const READ_CLASSES = 8

/** The same row of a column that is drawn as pixels, or why there is none to show. */
function useSecond(main: Layer, judged: Judged | null, isOver: boolean): { second: Layer | null; why: string } {
  const { shown, why } = useShownRow(judged && !isShapes(judged.annotation) ? judged.column : null, main.shown.row)
  const own = useLook(shown?.column)
  const mask = judged && isMask(judged.annotation) ? judged.annotation : undefined
  const { statistics, current } = useStatistics(mask ? null : shown, own)
  if (!shown) return { second: null, why }
  const look = linkedLook(main.scene, shown.plan, partnerLook(own, isOver), mask)
  return {
    second: layerOf({ shown, look, arrangement: 'picture', statistics: current ? statistics : null }, mask),
    why,
  }
}

/** Where a mask has a plane for each class, the pixel of each; of many, only of the classes in view. */
function secondIndices(second: Layer, probe: Point, inView: number[]): number[][] {
  const indices = probedIndices(second, probe)
  const { mask, look, shown } = second
  if (mask?.kind !== 'classes' || mask.dim < 0) return indices
  const planes = identity(shown.plan.logical.shape[mask.dim] ?? 0)
  const listed = planes.filter(
    (plane) => planes.length <= READ_CLASSES || plane === look.heat || inView.includes(plane),
  )
  return indices.flatMap((index) => listed.slice(0, READ_CLASSES).map((plane) => index.with(mask.dim, plane)))
}

const UNDRAWN: Drawn = { done: null, error: null }

/** Two columns under one camera: side by side, or the second stretched over the first. */
export function CompareView(subject: Subject): ReactNode {
  const { setComparison } = useDataset().display
  const layer = layerOf(subject)
  const viewport = useViewport(layer.scene, false)
  const drawn = useDrawing(layer, viewport)
  const [probe, setProbe] = useState<Point | null>(null)
  useFirstAnswer(drawn)
  useGoToFound(layer, viewport, setProbe)

  const partners = partnersOf(useInfo(), layer.shown.column)
  const column = usePartner(layer.shown.column)!
  const { overlay, opacity } = useDisplay((state) => state.comparison)
  const { judged, error } = useJudged(layer.shown.column, column)
  const objects = useShapes(judged, layer.shown.row, drawn)
  const isOver = overlay || objects !== null
  const { second, why } = useSecond(layer, judged, isOver)

  const beside = useViewport(second?.scene ?? layer.scene, false)
  const place = isOver ? { ...viewport, scene: beside.scene, boxFor: () => viewport.box } : beside
  const newest = useDrawing(second, place, isOver)
  const { row, column: drawnColumn, isOver: drawnOver } = newest.done?.request ?? {}
  // The two are drawn apart, and the mask of one row must never be seen with the picture of another.
  const belongs = row === drawn.done?.request.row && drawnColumn === column && drawnOver === isOver
  const compared = second && (belongs || newest.error) ? newest : UNDRAWN
  const inView = compared.done?.answer.classes ?? []

  const sizes = [layer, second ?? layer].map(({ scene }) => `${scene.height} × ${scene.width}`)
  const isSameRow = second?.shown.row === layer.shown.row
  const warning = error ?? objects?.warning ?? (isOver ? why : '')
  const firstTile = { left: 0, top: 0, width: layer.scene.tile.width, height: layer.scene.tile.height }

  return (
    <>
      <div className={styles.area} data-saved>
        <div className={styles.area}>
          <Stage viewport={viewport} probe={probe} onProbe={setProbe}>
            <PictureLayer drawn={drawn} viewport={viewport} label={PREVIEW_NAME} />
            {isOver && second && (
              <PictureLayer
                drawn={compared}
                viewport={place}
                label={COMPARED_NAME}
                opacity={second.mask && isOutlined(second.mask, second.look) ? 1 : opacity}
              />
            )}
            {objects && (
              <ShapesLayer
                shapes={objects.shapes}
                arePoints={judged?.annotation.kind === 'points'}
                picture={placePart(layer.scene, viewport.box, firstTile)}
                frame={viewport.frame}
              />
            )}
            <StripMarks layer={layer} viewport={viewport} />
            {!isOver && <span className={styles.label}>{layer.shown.column}</span>}
          </Stage>
        </div>
        {!isOver && (
          <div className={styles.area}>
            {second ? (
              <Stage viewport={beside} probe={probe} onProbe={setProbe}>
                <PictureLayer drawn={compared} viewport={beside} label={COMPARED_NAME} />
                <span className={styles.label}>{column}</span>
              </Stage>
            ) : (
              <p className={styles.message}>{why}</p>
            )}
          </div>
        )}
        {probe && (
          <ReadoutCard>
            <Readout shown={layer.shown} indices={probedIndices(layer, probe)} named />
            {isSameRow && <Readout shown={second.shown} indices={secondIndices(second, probe, inView)} named />}
          </ReadoutCard>
        )}
      </div>
      <ClassLegend judged={judged} classes={objects?.classes ?? (judged ? classesOf(inView, judged) : [])}>
        {!judged && !error && <span className="muted">Reading {column}…</span>}
        {objects?.count && <span className={controls.key}>{objects.count}</span>}
        {warning && <span className={controls.warning}>{warning}</span>}
        {isSameRow && sizes[0] !== sizes[1] && (
          <span className={controls.warning}>Sizes differ: {sizes.join(' and ')}</span>
        )}
        <Legend
          layer={second ?? layer}
          marks={[drawn, compared].flatMap(({ done }) => done?.answer.marks ?? [])}
          range={second?.mask ? undefined : compared.done?.answer.ranges[0]}
        />
      </ClassLegend>
      <Controls layer={layer} viewport={viewport}>
        <label className={controls.group}>
          With
          <Select options={partners} value={column} onChange={(column) => setComparison({ column })} />
        </label>
        {!objects && (
          <button aria-pressed={overlay} onClick={() => setComparison({ overlay: !overlay })}>
            Overlay
          </button>
        )}
        {judged && <AnnotationControls judged={judged} isOver={isOver} />}
      </Controls>
    </>
  )
}
