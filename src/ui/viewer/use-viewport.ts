import { useEffect, useEffectEvent, useState } from 'react'
import type { Box } from '../../core/render/exact.ts'
import { useDataset, useDisplay } from '../../state/hooks/dataset.ts'
import { useSize } from '../common/use-size.ts'
import { type Frame, moveCamera, placePicture, type Point, type Size } from './camera.ts'

export interface Viewport {
  /** The `ref` of the element to fill. */
  attach: (element: HTMLElement | null) => void
  frame: Frame
  scene: Size
  /** Where the whole scene lies in the frame. */
  box: Box
  /** The same for a scene of another size, such as the one last drawn. */
  boxFor: (scene: Size) => Box
  /** Zooms about `from` and brings it to `to`; both default to the middle. */
  move: (factor: number, from?: Point, to?: Point) => void
}

export function pointIn(element: Element, { clientX, clientY }: { clientX: number; clientY: number }): Point {
  const { left, top } = element.getBoundingClientRect()
  return { x: clientX - left, y: clientY - top }
}

/** Fits a scene to an element under the shared camera, which the wheel, a drag and a pinch on that element move. */
export function useViewport(scene: Size, stretch: boolean): Viewport {
  const { display } = useDataset()
  const [element, attach] = useState<HTMLElement | null>(null)
  const frame = { ...useSize(element), stretch }
  const camera = useDisplay((state) => state.camera)
  const middle = { x: frame.width / 2, y: frame.height / 2 }
  const move = (factor: number, from = middle, to = from): void =>
    display.setCamera(moveCamera(scene, frame, display.getState().camera, factor, from, to))

  const onGesture = useEffectEvent(move)
  useEffect(() => (element ? listenForGestures(element, (...gesture) => onGesture(...gesture)) : undefined), [element])
  const boxFor = (size: Size): Box => placePicture(size, frame, camera)
  return { attach, frame, scene, box: boxFor(scene), boxFor, move }
}

function listenForGestures(element: HTMLElement, move: (factor: number, from: Point, to: Point) => void): () => void {
  const listening = new AbortController()
  const options = { signal: listening.signal, passive: false }
  const held = new Map<number, Point>()

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault()
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32)
    // A touchpad's pinch comes as a wheel with Ctrl held, in much smaller steps.
    const doublings = event.ctrlKey && Math.abs(pixels) < 50 ? -pixels / 60 : -pixels / 240
    const point = pointIn(element, event)
    move(2 ** doublings, point, point)
  }
  const onDown = (event: PointerEvent): void => {
    if (event.button !== 0) return
    element.setPointerCapture(event.pointerId)
    held.set(event.pointerId, pointIn(element, event))
  }
  const onMove = (event: PointerEvent): void => {
    const [from, to] = [held.get(event.pointerId), pointIn(element, event)]
    if (!from) return
    held.set(event.pointerId, to)
    const other = [...held.values()].find((point) => point !== to)
    const reach = ({ x, y }: Point): number => Math.max(1, Math.hypot(x - other!.x, y - other!.y))
    move(other ? reach(to) / reach(from) : 1, from, to)
  }
  element.addEventListener('wheel', onWheel, options)
  element.addEventListener('pointerdown', onDown, options)
  element.addEventListener('pointermove', onMove, options)
  element.addEventListener('lostpointercapture', (event) => held.delete(event.pointerId), options)
  return () => listening.abort()
}
