import { useEffect, useEffectEvent } from 'react'
import { pixelOfIndex } from '../../core/render/scene.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { moveCamera, type Point } from './camera.ts'
import type { Layer } from './layer.ts'
import type { Viewport } from './use-viewport.ts'

/** The CSS pixels that a found element gets at least: enough to tell it from its neighbours. */
const FOUND_SIZE = 16

/** Calls `show` with the pixel of each element that the summary's links lead to. */
export function useFound({ scene }: Layer, show: (pixel: Point) => void): void {
  const { finder } = useDataset()
  const onFound = useEffectEvent((index: number[]) => show(pixelOfIndex(scene, index)))
  useEffect(() => finder.subscribe(({ found }) => found && onFound(found.index)), [finder])
}

/** Brings a found element to the middle of the stage, and points at it. */
export function useGoToFound(layer: Layer, { scene, frame, box }: Viewport, onProbe: (probe: Point) => void): void {
  const { display } = useDataset()
  useFound(layer, ({ x, y }) => {
    const probe = { x: (x + 0.5) / scene.width, y: (y + 0.5) / scene.height }
    const size = Math.min(box.width / scene.width, box.height / scene.height)
    const middle = { x: frame.width / 2, y: frame.height / 2 }
    const { zoom } = moveCamera(scene, frame, display.getState().camera, Math.max(1, FOUND_SIZE / size), middle, middle)
    display.setCamera({ zoom, ...probe })
    onProbe(probe)
  })
}
