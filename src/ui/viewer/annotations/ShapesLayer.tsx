import { rgb } from 'd3-color'
import type { ReactNode } from 'react'
import type { PlacedShape } from '../../../core/render/annotations/shapes.ts'
import { inkOn } from '../../../core/render/colours.ts'
import type { Box } from '../../../core/render/exact.ts'
import { type Frame, placePart } from '../camera.ts'
import { Cover, strokeEdged } from '../Cover.tsx'

const TAG_HEIGHT = 16
const POINT_RADIUS = 3.5
/** With more boxes, their names would hide the picture, and the legend has to do. */
const MOST_TAGS = 60

/** Boxes with their classes' names, or points, on a picture that lies at `picture` on the stage. */
export function ShapesLayer(props: {
  shapes: PlacedShape[]
  arePoints: boolean
  picture: Box
  frame: Frame
}): ReactNode {
  const { arePoints, picture, frame } = props
  const shapes = props.shapes.map((shape) => ({
    ...shape,
    box: placePart({ width: 1, height: 1 }, picture, shape.box),
  }))
  const draw = (context: CanvasRenderingContext2D): void => {
    for (const { box, colour } of shapes) {
      const [left, top, width, height] = [box.left, box.top, box.width, box.height].map(Math.round)
      context.beginPath()
      if (arePoints) context.arc(box.left, box.top, POINT_RADIUS, 0, 2 * Math.PI)
      else context.rect(left, top, width, height)
      strokeEdged(context, colour)
      context.fillStyle = colour
      if (arePoints) context.fill()
    }
    if (!arePoints && shapes.length <= MOST_TAGS) for (const shape of shapes) drawTag(context, shape, picture)
  }
  return <Cover frame={frame} draw={draw} role="img" aria-label="Compared column" />
}

/** Above the box, or inside it where the picture ends there. */
function drawTag(context: CanvasRenderingContext2D, { box, colour, text }: PlacedShape, picture: Box): void {
  if (text === null) return
  context.font = `600 11px ${getComputedStyle(context.canvas).fontFamily}`
  const width = context.measureText(text).width + 8
  const left = Math.round(Math.min(box.left - 1, Math.max(box.left + box.width, picture.left + picture.width) - width))
  const top = Math.round(box.top - TAG_HEIGHT < picture.top ? box.top : box.top - TAG_HEIGHT)
  const { r, g, b } = rgb(colour)
  context.fillStyle = colour
  context.fillRect(left, top, width, TAG_HEIGHT)
  context.fillStyle = inkOn(r, g, b)
  context.textBaseline = 'middle'
  context.fillText(text, left + 4, top + TAG_HEIGHT / 2 + 1)
}
