import { extent, ticks } from 'd3-array'
import { type ReactNode, useState } from 'react'
import { labelColour, MARKS } from '../../core/render/colours.ts'
import { numberWithin } from '../../core/render/exact.ts'
import type { Line } from '../../core/render/lines.ts'
import { type Range, shareOf } from '../../core/render/look.ts'
import { widened } from '../../core/render/range.ts'
import { identity } from '../../core/tensor/permutation.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import { Notice } from '../common/Notice.tsx'
import { Axes, indexAxis } from './Axes.tsx'
import { placePart, type Point, visibleRegion } from './camera.ts'
import { Controls } from './Controls.tsx'
import { Cover } from './Cover.tsx'
import { useGoToFound } from './found.ts'
import { dimLabel, type Subject, useFirstAnswer, layerOf } from './layer.ts'
import { Legend, Swatch } from './Legend.tsx'
import { StripMarks } from './Overlays.tsx'
import { PREVIEW_NAME, probedIndices } from './PictureView.tsx'
import { Readout, ReadoutCard } from './Readout.tsx'
import styles from './Stage.module.css'
import { Stage } from './Stage.tsx'
import { useViewport } from './use-viewport.ts'

const PADDING = 10
/** CSS pixels between elements at which each gets a dot. */
const DOTTED = 8

/** Red, green and blue come first where there are three lines or more, as channels do. */
function lineColour(line: number, lines: number): string {
  return labelColour(lines >= 3 ? ([3, 5, 1, 2, 4][line] ?? line + 1) : line + 1)
}

function valueRange(lines: Line[]): Range {
  const [min = NaN, max = NaN] = extent(lines.flatMap(({ low, high }) => [...low, ...high]))
  return widened(min, max)
}

export function PlotView(subject: Subject): ReactNode {
  const layer = layerOf(subject)
  const { shown, scene, look } = layer
  const viewport = useViewport(scene, true)
  const { frame, box } = viewport
  const [probe, setProbe] = useState<Point | null>(null)
  const span = visibleRegion(scene, box, frame).x
  const traced = useNewest('plotLines', frame.width > 0 ? { request: { ...layer.request, span }, scene } : null)
  useFirstAnswer(traced)
  useGoToFound(layer, viewport, setProbe)

  const { done } = traced
  const lines = done?.answer ?? []
  const range = look.range === 'fixed' ? look.fixed : valueRange(lines)
  // Waves would hide each other, so each has a lane of its own.
  const lanes = scene.isWaves ? Math.max(1, lines.length) : 1
  const laneHeight = frame.height / lanes
  const heightOf = (value: number, line: number): number =>
    (line % lanes) * laneHeight + PADDING + (1 - shareOf(value, range)) * (laneHeight - 2 * PADDING)
  const levels = identity(lanes).flatMap((lane) =>
    ticks(...range, laneHeight / 48).map((value) => ({ at: heightOf(value, lane), text: numberWithin(value, range) })),
  )

  const draw = (context: CanvasRenderingContext2D): void => {
    const { first, count, pixels } = done!.request.span
    const place = placePart(done!.scene, viewport.boxFor(done!.scene), { left: first, top: 0, width: count, height: 1 })
    context.fillStyle = '#8884'
    for (const { at } of levels) context.fillRect(0, Math.round(at), frame.width, 1 / frame.ratio)
    const step = place.width / pixels
    const xOf = (pixel: number): number => place.left + (pixel + 0.5) * step
    lines.forEach((line, index) => {
      context.strokeStyle = context.fillStyle = lineColour(index, lines.length)
      drawLine(context, line, xOf, (value) => heightOf(value, index), step)
      for (const { pixel, mark } of line.marks) {
        context.fillStyle = MARKS[mark].colour
        context.fillRect(xOf(pixel) - 0.75, (index % lanes) * laneHeight, 1.5, laneHeight)
      }
    })
  }

  return (
    <>
      <div className={styles.area} data-saved>
        <Axes
          x={indexAxis(scene.x < 0 ? '' : dimLabel(shown, scene.x), viewport, 'width')}
          y={{ title: 'value', ticks: levels }}
        >
          <Stage viewport={viewport} probe={probe} onProbe={setProbe}>
            {done && <Cover frame={frame} draw={draw} role="img" aria-label={PREVIEW_NAME} />}
            {traced.error && (
              <div className={styles.message}>
                <Notice tone="error">{traced.error}</Notice>
              </div>
            )}
            <StripMarks layer={layer} viewport={viewport} />
          </Stage>
        </Axes>
        {probe && (
          <ReadoutCard>
            <Readout shown={shown} indices={probedIndices(layer, probe)} />
          </ReadoutCard>
        )}
      </div>
      <Controls layer={layer} viewport={viewport}>
        {scene.channels.map((channel) => (
          <Swatch key={channel} colour={lineColour(channel, scene.channels.length)}>
            {`${dimLabel(shown, scene.colour)}=${channel}`}
          </Swatch>
        ))}
        <Legend layer={layer} marks={lines.flatMap(({ marks }) => marks.map(({ mark }) => mark))} />
      </Controls>
    </>
  )
}

function drawLine(
  context: CanvasRenderingContext2D,
  { low, high }: Line,
  xOf: (pixel: number) => number,
  yOf: (value: number) => number,
  step: number,
): void {
  const path = new Path2D()
  const dots = new Path2D()
  for (let pixel = 0; pixel < low.length; pixel++) {
    if (Number.isNaN(low[pixel])) continue
    const [x, y, joined] = [xOf(pixel), yOf(low[pixel]), pixel > 0 && !Number.isNaN(low[pixel - 1])]
    if (joined) path.lineTo(x, y)
    else path.moveTo(x, y)
    path.lineTo(x, yOf(high[pixel]))
    if (step < DOTTED && joined) continue
    dots.moveTo(x, y)
    dots.arc(x, y, step < DOTTED ? 1 : 2.5, 0, 2 * Math.PI)
  }
  context.lineWidth = step < 2 ? 1 : 1.5
  context.lineJoin = 'round'
  context.stroke(path)
  context.fill(dots)
}
