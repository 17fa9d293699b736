import { type ReactNode, useMemo, useState } from 'react'
import type { Look } from '../../core/render/look.ts'
import { type Scene, sceneOf } from '../../core/render/scene.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import { shownRecipe } from '../../state/dataset/edits.ts'
import { type Shown, tryShowing } from '../../state/dataset/shown.ts'
import { useDataset, useDisplay, useEdits, useInfo, useLook } from '../../state/hooks/dataset.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import { useRowRules } from '../../state/hooks/rules.ts'
import { useStatistics } from '../../state/hooks/use-statistics.ts'
import type { Point } from './camera.ts'
import controls from './Controls.module.css'
import { Controls } from './Controls.tsx'
import { type Layer, type Subject, useDrawing, useFirstAnswer, layerOf } from './layer.ts'
import { Legend } from './Legend.tsx'
import { StripMarks } from './Overlays.tsx'
import { PictureLayer } from './PictureLayer.tsx'
import { PREVIEW_NAME, probedIndices, ProbeOutline } from './PictureView.tsx'
import { Readout, ReadoutCard } from './Readout.tsx'
import styles from './Stage.module.css'
import { Stage } from './Stage.tsx'
import { useViewport, type Viewport } from './use-viewport.ts'

const MASK_NAME = /mask|seg|label|annot|target|depth/i

function likeliestPartner(others: ColumnInfo[]): ColumnInfo {
  const planes = others.filter(({ shape }) => !shape || shape.length >= 2)
  return planes.find(({ name }) => MASK_NAME.test(name)) ?? planes[0] ?? others[0]
}

/** The same row of another column, or why there is none to show. */
function usePartner(main: Layer, column: string, overlay: boolean): { subject: Subject | null; why: string } {
  const { done, error } = useNewest('layout', { request: { column, row: main.shown.row } })
  const recipe = useEdits((state) => shownRecipe(state, done?.request.column))
  const rules = useRowRules(done?.request.column ?? column, done?.request.row ?? main.shown.row)
  const [shown, why] = useMemo((): [Shown | null, string] => {
    if (!done?.answer) return [null, error ?? (done ? `This row is null in ${done.request.column}` : '')]
    const tried = rules && tryShowing({ ...done.request, layout: done.answer }, rules, recipe)
    return [tried?.shown ?? null, tried?.error ?? '']
  }, [done, error, rules, recipe])

  const own = useLook(shown?.column)
  const { statistics, current } = useStatistics(shown, own)
  const map = own.map ?? (statistics?.labels ? 'labels' : overlay ? 'viridis' : null)
  const look = { ...own, map, ...(shown && { at: linkedIndices(main, shown, own) }) }
  return { subject: shown && { shown, look, arrangement: 'picture', statistics: current ? statistics : null }, why }
}

/** The sliders move both columns: the last slider of one goes with the last of the other, and so on back. */
function linkedIndices(main: Layer, { plan }: Shown, look: Look): number[] {
  const at = plan.axes.map((_, axis) => look.at[axis] ?? 0)
  const depths = ({ sliders, colour, shape }: Scene): number[] =>
    sliders.filter((dim) => dim !== colour && shape[dim] > 1).reverse()
  const [leading, following] = [depths(main.scene), depths(sceneOf(plan, look, 'picture'))]
  following.slice(0, leading.length).forEach((dim, place) => (at[plan.axes[dim]] = main.scene.at[leading[place]]))
  return at
}

/** Two columns under one camera: side by side, or the second stretched over the first. */
export function CompareView(subject: Subject): ReactNode {
  const { setComparison } = useDataset().display
  const layer = layerOf(subject)
  const viewport = useViewport(layer.scene, false)
  const drawn = useDrawing(layer, viewport)
  const [probe, setProbe] = useState<Point | null>(null)
  useFirstAnswer(drawn)

  const others = useInfo().columns.filter(({ name }) => name !== layer.shown.column)
  const { column: chosen, overlay, opacity } = useDisplay((state) => state.comparison)
  const column = (others.find(({ name }) => name === chosen) ?? likeliestPartner(others)).name
  const { subject: partner, why } = usePartner(layer, column, overlay)
  const second = partner && layerOf(partner)
  const sizes = [layer, second ?? layer].map(({ scene }) => `${scene.height} × ${scene.width}`)

  return (
    <>
      <div className={styles.area}>
        <div className={styles.area}>
          <Stage viewport={viewport} probe={probe} onProbe={setProbe}>
            <PictureLayer drawn={drawn} viewport={viewport} label={PREVIEW_NAME} />
            {overlay && second && <Over layer={second} under={viewport} opacity={opacity} />}
            <StripMarks layer={layer} viewport={viewport} />
            <ProbeOutline viewport={viewport} probe={probe} />
            {!overlay && <span className={styles.label}>{layer.shown.column}</span>}
          </Stage>
        </div>
        {!overlay && (
          <div className={styles.area}>
            {second ? (
              <Beside layer={second} probe={probe} onProbe={setProbe} />
            ) : (
              <p className={styles.message}>{why}</p>
            )}
          </div>
        )}
        {probe && (
          <ReadoutCard>
            <Readout shown={layer.shown} indices={probedIndices(layer, probe)} named />
            {second && <Readout shown={second.shown} indices={probedIndices(second, probe)} named />}
          </ReadoutCard>
        )}
      </div>
      <Controls layer={layer} viewport={viewport}>
        <label className={controls.group}>
          With
          <select value={column} onChange={({ target }) => setComparison({ column: target.value })}>
            {others.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <button aria-pressed={overlay} onClick={() => setComparison({ overlay: !overlay })}>
          Overlay
        </button>
        {overlay && (
          <input
            type="range"
            aria-label="Opacity"
            title="Opacity"
            className={controls.opacity}
            max={1}
            step={0.05}
            value={opacity}
            onChange={({ target }) => setComparison({ opacity: target.valueAsNumber })}
          />
        )}
        {overlay && !second && <span className={controls.warning}>{why}</span>}
        {sizes[0] !== sizes[1] && <span className={controls.warning}>Sizes differ: {sizes.join(' and ')}</span>}
        <Legend layer={second ?? layer} marks={drawn.done?.answer.marks} />
      </Controls>
    </>
  )
}

function Over({ layer, under, opacity }: { layer: Layer; under: Viewport; opacity: number }): ReactNode {
  const viewport = { ...under, scene: layer.scene, boxFor: () => under.box }
  const drawn = useDrawing(layer, viewport, true)
  return <PictureLayer drawn={drawn} viewport={viewport} label="Compared column" opacity={opacity} />
}

function Beside({
  layer,
  probe,
  onProbe,
}: {
  layer: Layer
  probe: Point | null
  onProbe: (probe: Point | null) => void
}): ReactNode {
  const viewport = useViewport(layer.scene, false)
  const drawn = useDrawing(layer, viewport)
  return (
    <Stage viewport={viewport} probe={probe} onProbe={onProbe}>
      <PictureLayer drawn={drawn} viewport={viewport} label="Compared column" />
      <ProbeOutline viewport={viewport} probe={probe} />
      <span className={styles.label}>{layer.shown.column}</span>
    </Stage>
  )
}
