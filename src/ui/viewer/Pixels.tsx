import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react'
import type { Raster } from '../../core/render/draw.ts'

/** A canvas that holds exactly these pixels. CSS sizes it. */
export function Pixels({ picture, ...props }: { picture: Raster } & ComponentProps<'canvas'>): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  useLayoutEffect(() => {
    const { rgba, width, height } = picture
    if (rgba.length > 0) canvas.current!.getContext('2d')!.putImageData(new ImageData(rgba, width, height), 0, 0)
  }, [picture])
  return <canvas ref={canvas} width={picture.width} height={picture.height} {...props} />
}
