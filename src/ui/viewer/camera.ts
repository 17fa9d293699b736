import type { Region, Span } from '../../core/render/draw.ts'
import type { Box } from '../../core/render/exact.ts'
import type { Camera } from '../../state/dataset/display.ts'
import { clamp } from '../common/clamp.ts'

export interface Size {
  width: number
  height: number
}

export interface Point {
  x: number
  y: number
}

/** A stage in CSS pixels, with the device pixels to each. A stretched picture fills it; any other keeps square pixels. */
export interface Frame extends Size {
  ratio: number
  stretch: boolean
}

const MARGIN = 8
/** CSS pixels to an element: a tiny picture is fitted below the size at which numbers would cover it. */
const MAX_FITTED = 32
const MAX_SCALE = 192

/** CSS pixels to an element at zoom 1. A whole number of device pixels keeps elements equal, where that costs little room. */
export function fittedScale(scene: Size, { width, height, ratio }: Frame): number {
  const room = (stage: number, size: number): number => Math.max(1, stage - 2 * MARGIN) / Math.max(1, size)
  const scale = Math.min(room(width, scene.width), room(height, scene.height), MAX_FITTED) * ratio
  return (Math.floor(scale) >= scale * 0.8 ? Math.floor(scale) : scale) / ratio
}

/** Where the whole picture lies, in the stage's CSS pixels. It is centred while it fits, and never leaves a gap beyond that. */
export function placePicture(scene: Size, frame: Frame, camera: Camera): Box {
  const { ratio, stretch } = frame
  const wanted = fittedScale(scene, frame) * camera.zoom * ratio
  const scale = (wanted >= 4 ? Math.round(wanted) : wanted) / ratio
  const place = (stage: number, count: number, centre: number): [number, number] => {
    const size = stretch
      ? clamp(stage * camera.zoom, stage, Math.max(stage, count * MAX_SCALE))
      : Math.max(1, count * scale)
    const start = size <= stage ? (stage - size) / 2 : clamp(stage / 2 - centre * size, stage - size, 0)
    return [Math.round(start * ratio) / ratio, size]
  }
  const [[left, width], [top, height]] = [
    place(frame.width, scene.width, camera.x),
    place(frame.height, scene.height, camera.y),
  ]
  return { left, top, width, height }
}

function zoomLimits(scene: Size, frame: Frame): [min: number, max: number] {
  if (frame.stretch)
    return [1, Math.max(1, (scene.width * MAX_SCALE) / frame.width, (scene.height * MAX_SCALE) / frame.height)]
  const fitted = fittedScale(scene, frame)
  return [Math.min(1, 1 / (fitted * frame.ratio)), MAX_SCALE / fitted]
}

/** Zooms by a factor, and brings what was under `from` to `to`. */
export function moveCamera(scene: Size, frame: Frame, camera: Camera, factor: number, from: Point, to: Point): Camera {
  const zoom = clamp(camera.zoom * factor, ...zoomLimits(scene, frame))
  const [before, after] = [placePicture(scene, frame, camera), placePicture(scene, frame, { ...camera, zoom })]
  return {
    zoom,
    x: clamp((from.x - before.left) / before.width + (frame.width / 2 - to.x) / after.width, 0, 1),
    y: clamp((from.y - before.top) / before.height + (frame.height / 2 - to.y) / after.height, 0, 1),
  }
}

/** The part of a scene that shows when it lies in `box`: one pixel an element, or one a device pixel if that is fewer. */
export function visibleRegion(scene: Size, box: Box, frame: Frame): Region {
  const span = (total: number, start: number, size: number, stage: number): Span => {
    const first = clamp(Math.floor((-start / size) * total), 0, total)
    const count = clamp(Math.ceil(((stage - start) / size) * total), first, total) - first
    return { first, count, pixels: count && clamp(Math.round((count / total) * size * frame.ratio), 1, count) }
  }
  return {
    x: span(scene.width, box.left, box.width, frame.width),
    y: span(scene.height, box.top, box.height, frame.height),
  }
}

/** Where some of a scene's pixels lie on the stage, when the whole lies in `box`. */
export function placePart(scene: Size, box: Box, part: Box): Box {
  const [across, down] = [box.width / scene.width, box.height / scene.height]
  return {
    left: box.left + part.left * across,
    top: box.top + part.top * down,
    width: part.width * across,
    height: part.height * down,
  }
}
