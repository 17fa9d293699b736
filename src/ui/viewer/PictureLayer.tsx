import { type ReactNode, useLayoutEffect, useRef } from 'react'
import { boxOf } from '../../core/render/draw.ts'
import { type Box, shortNumber } from '../../core/render/exact.ts'
import { Notice } from '../common/Notice.tsx'
import { placePart } from './camera.ts'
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
  const place = placePart(scene, viewport.boxFor(scene), boxOf(request.region))
  return (
    <>
      <Pixels
        picture={answer}
        role="img"
        aria-label={label}
        className={styles.pixels}
        style={{ ...place, opacity }}
        data-checked={opacity === undefined && scene.tile.count === 1}
      />
      {answer.texts && <PixelTexts answer={answer} place={place} viewport={viewport} />}
    </>
  )
}

type Answer = NonNullable<Drawn['done']>['answer']

function PixelTexts({ answer, place, viewport }: { answer: Answer; place: Box; viewport: Viewport }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  const { width, height, ratio } = viewport.frame
  const { left, top } = place
  const [across, down] = [place.width / answer.width, place.height / answer.height]

  useLayoutEffect(() => {
    const context = canvas.current!.getContext('2d')!
    context.setTransform(ratio, 0, 0, ratio, 0, 0)
    context.clearRect(0, 0, width, height)
    const size = Math.min(across, down) >= 72 ? 12 : 10
    context.font = `${size}px ${getComputedStyle(canvas.current!).getPropertyValue('--mono')}`
    context.textAlign = 'center'
    context.textBaseline = 'middle'
    const room = Math.floor((across - 3) / context.measureText('0').width)
    answer.texts?.forEach((row, y) =>
      row.forEach((texts, x) => {
        context.fillStyle = inkOn(answer.rgba, (y * answer.width + x) * 4)
        texts.forEach((text, line) => {
          const shift = (line - (texts.length - 1) / 2) * (size + 2)
          context.fillText(fitted(text, room), left + (x + 0.5) * across, top + (y + 0.5) * down + shift, across - 2)
        })
      }),
    )
  }, [answer, left, top, across, down, width, height, ratio])

  return <canvas ref={canvas} className={styles.cover} width={width * ratio} height={height * ratio} aria-hidden />
}

function inkOn(rgba: Uint8ClampedArray, at: number): string {
  if (rgba[at + 3] < 96) return '#808080'
  return 0.299 * rgba[at] + 0.587 * rgba[at + 1] + 0.114 * rgba[at + 2] > 128 ? '#000' : '#fff'
}

/** Rounded until it has at most `room` characters; zooming in brings back the digits. */
function fitted(exact: string, room: number): string {
  let text = exact
  for (let digits = room; text.length > room && digits > 0; digits--) text = shortNumber(Number(exact), digits)
  return text
}
