import type { ReactNode } from 'react'
import { inkOn, MARKS } from '../../core/render/colours.ts'
import { boxOf } from '../../core/render/draw.ts'
import { type Box, shortNumber } from '../../core/render/exact.ts'
import type { Spot } from '../../core/render/lone.ts'
import type { Scene } from '../../core/render/scene.ts'
import { plural } from '../../core/text/format.ts'
import { Notice } from '../common/Notice.tsx'
import { type Frame, placePart, type Size } from './camera.ts'
import { Cover, strokeEdged } from './Cover.tsx'
import type { Drawn } from './layer.ts'
import { Pixels } from './Pixels.tsx'
import styles from './Stage.module.css'
import type { Viewport } from './use-viewport.ts'

interface PictureLayerProps {
  drawn: Drawn
  viewport: Viewport
  label: string
  /** Set for a layer that lies over another. */
  opacity?: number
}

/** The last drawing, placed under the present camera, so that panning never waits for the worker. */
export function PictureLayer({ drawn: { done, error }, viewport, label, opacity }: PictureLayerProps): ReactNode {
  if (error) {
    return (
      <div className={styles.message}>
        <Notice tone="error">{error}</Notice>
      </div>
    )
  }
  if (!done) return null
  const { answer, scene, request } = done
  const box = viewport.boxFor(scene)
  const place = placePart(scene, box, boxOf(request.region))
  return (
    <>
      <Pixels
        picture={answer}
        role="img"
        aria-label={label}
        className={styles.pixels}
        style={{ ...place, opacity }}
        data-ground={opacity === undefined ? groundOf(scene) : undefined}
      />
      {answer.texts && <PixelTexts answer={answer} place={place} viewport={viewport} />}
      {answer.lone.length > 0 && <Rings spots={answer.lone} scene={scene} box={box} frame={viewport.frame} />}
    </>
  )
}

/** A zero of the diverging map is white, so its tiles need dark gaps. */
function groundOf({ tile, map, mode }: Scene): 'checked' | 'dark' | undefined {
  if (tile.count === 1) return 'checked'
  return map === 'diverging' && mode === 'single' ? 'dark' : undefined
}

type Answer = NonNullable<Drawn['done']>['answer']

function PixelTexts({ answer, place, viewport }: { answer: Answer; place: Box; viewport: Viewport }): ReactNode {
  const { left, top } = place
  const [across, down] = [place.width / answer.width, place.height / answer.height]
  const draw = (context: CanvasRenderingContext2D): void => {
    const size = Math.min(across, down) >= 72 ? 12 : 10
    context.font = `${size}px ${getComputedStyle(context.canvas).getPropertyValue('--mono')}`
    context.textAlign = 'center'
    context.textBaseline = 'middle'
    const room = Math.floor((across - 3) / context.measureText('0').width)
    answer.texts?.forEach((row, y) =>
      row.forEach((texts, x) => {
        const [red, green, blue, alpha] = answer.rgba.subarray((y * answer.width + x) * 4)
        context.fillStyle = alpha < 96 ? '#808080' : inkOn(red, green, blue)
        texts.forEach((text, line) => {
          const shift = (line - (texts.length - 1) / 2) * (size + 2)
          context.fillText(fitted(text, room), left + (x + 0.5) * across, top + (y + 0.5) * down + shift, across - 2)
        })
      }),
    )
  }
  return <Cover frame={viewport.frame} draw={draw} aria-hidden />
}

const RING_RADIUS = 8

/** A ring around each marked element that is too small to be seen. `box` is where the whole scene lies. */
function Rings({ spots, scene, box, frame }: { spots: Spot[]; scene: Size; box: Box; frame: Frame }): ReactNode {
  const draw = (context: CanvasRenderingContext2D): void => {
    for (const { x, y, mark } of spots) {
      const { left, top } = placePart(scene, box, { left: x + 0.5, top: y + 0.5, width: 0, height: 0 })
      context.beginPath()
      context.arc(left, top, RING_RADIUS, 0, 2 * Math.PI)
      strokeEdged(context, MARKS[mark].colour)
    }
  }
  return (
    <Cover frame={frame} draw={draw} role="img" aria-label={`Rings around ${plural(spots.length, 'marked element')}`} />
  )
}

/** Rounded until it has at most `room` characters; zooming in brings back the digits. */
function fitted(exact: string, room: number): string {
  let text = exact
  for (let digits = room; text.length > room && digits > 0; digits--) text = shortNumber(Number(exact), digits)
  return text
}
