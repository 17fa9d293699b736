import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react'
import type { Frame } from './camera.ts'
import styles from './Stage.module.css'

type CoverProps = { frame: Frame; draw: (context: CanvasRenderingContext2D) => void } & ComponentProps<'canvas'>

/** A canvas over the whole stage, drawn afresh in CSS pixels at each render. */
export function Cover({ frame: { width, height, ratio }, draw, ...props }: CoverProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  useLayoutEffect(() => {
    const context = canvas.current!.getContext('2d')!
    context.reset()
    context.scale(ratio, ratio)
    draw(context)
  })
  return <canvas ref={canvas} className={styles.cover} width={width * ratio} height={height * ratio} {...props} />
}

/** Strokes the path with a dark edge, which keeps it apart from a picture of the same colour. */
export function strokeEdged(context: CanvasRenderingContext2D, colour: string): void {
  context.lineWidth = 4
  context.strokeStyle = '#0008'
  context.stroke()
  context.lineWidth = 2
  context.strokeStyle = colour
  context.stroke()
}
