import { extent, ticks } from 'd3-array'
import { labelColour, MARKS } from '../../core/render/colours.ts'
import { numberWithin } from '../../core/render/exact.ts'
import { shareOf } from '../../core/render/look.ts'
import { widened } from '../../core/render/range.ts'
import type { Series, Trace } from '../../jobs/timeline/series.ts'
import type { Size } from '../viewer/camera.ts'

const PADDING = 8
/** CSS pixels between the levels. */
const LEVEL_ROOM = 30

export interface Levels {
  heightOf: (value: number) => number
  ticks: { at: number; text: string }[]
}

/** Where the middle of a row lies, from 0 to 1. */
export function shareAlong(place: number, count: number): number {
  return (place + 0.5) / count
}

function drawn(series: Series | null, alone: number | null): [line: number, trace: Trace][] {
  return [...(series?.traces.entries() ?? [])].filter(([line]) => alone === null || line === alone)
}

export function levelsOf(series: Series | null, alone: number | null, height: number): Levels {
  const ends = drawn(series, alone).flatMap(([, { values }]) => extent(values.filter(Number.isFinite)))
  const [min, max] = extent(ends, (end) => end)
  const range = widened(min ?? NaN, max ?? NaN)
  const heightOf = (value: number): number => PADDING + (1 - shareOf(value, range)) * (height - 2 * PADDING)
  const levels = min === undefined ? [] : ticks(...range, Math.max(2, height / LEVEL_ROOM))
  return { heightOf, ticks: levels.map((value) => ({ at: heightOf(value), text: numberWithin(value, range) })) }
}

/** A row without a value is a gap. NaN and infinity are bars in the picture's colours for them. */
export function drawTraces(
  context: CanvasRenderingContext2D,
  series: Series | null,
  alone: number | null,
  levels: Levels,
  { width, height, ratio }: Size & { ratio: number },
): void {
  context.setTransform(ratio, 0, 0, ratio, 0, 0)
  context.clearRect(0, 0, width, height)
  context.fillStyle = '#8883'
  for (const { at } of levels.ticks) context.fillRect(0, Math.round(at), width, 1 / ratio)
  context.lineWidth = 1.5
  context.lineJoin = context.lineCap = 'round'
  for (const [line, { values, known }] of drawn(series, alone)) {
    context.strokeStyle = labelColour(line + 1)
    context.beginPath()
    values.forEach((value, place) => {
      const x = shareAlong(place, values.length) * width
      if (Number.isFinite(value)) {
        // The step back makes a dot of a value between two gaps.
        if (!Number.isFinite(values[place - 1])) context.moveTo(x - 0.5, levels.heightOf(value))
        context.lineTo(x, levels.heightOf(value))
      } else if (known[place]) {
        context.fillStyle = MARKS[value > 0 ? 'infinity' : value < 0 ? 'minusInfinity' : 'nan'].colour
        context.fillRect(x - 1, 0, 2, height)
      }
    })
    context.stroke()
  }
}
