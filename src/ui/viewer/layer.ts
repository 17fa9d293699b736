import { useEffect } from 'react'
import { shortLabel } from '../../core/tensor/dim-names.ts'
import type { Look } from '../../core/render/look.ts'
import { type Arrangement, type Scene, sceneOf } from '../../core/render/scene.ts'
import type { Request } from '../../state/dataset/scope.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { type Newest, useNewest } from '../../state/hooks/use-newest.ts'
import { rowRequest, type Statistics } from '../../state/hooks/use-statistics.ts'
import type { CallAnswer } from '../../worker/calls/index.ts'
import type { SceneRequest } from '../../worker/calls/viewer.ts'
import { visibleRegion } from './camera.ts'
import type { Viewport } from './use-viewport.ts'

/** One row of one column, as a view is given it. */
export interface Subject {
  shown: Shown
  look: Look
  arrangement: Arrangement
  /** Null until they have been found for this row and recipe. */
  statistics: Statistics | null
}

export interface Layer extends Subject {
  scene: Scene
  request: Omit<SceneRequest, 'dataset'>
}

export function layerOf(subject: Subject): Layer {
  const { shown, look, arrangement } = subject
  const scene = sceneOf(shown.plan, look, arrangement)
  return { ...subject, scene, request: { ...rowRequest(shown), look, arrangement } }
}

export type Drawn = Newest<{ request: Request<'drawPicture'>; scene: Scene }, CallAnswer<'drawPicture'>>

/** CSS pixels that an element needs before its numbers are written in it. */
const TEXT_ROOM = { width: 36, line: 12, padding: 6 }

export function useDrawing({ scene, request, statistics }: Layer, { box, frame }: Viewport, clearZero = false): Drawn {
  const lines = Math.max(1, scene.channels.length)
  const withTexts =
    !clearZero &&
    box.width / scene.width >= TEXT_ROOM.width &&
    box.height / scene.height >= lines * TEXT_ROOM.line + TEXT_ROOM.padding
  const region = visibleRegion(scene, box, frame)
  // A large row is first drawn with a range from a sample, and again once its extremes are known.
  const question = { request: { ...request, region, clearZero, withTexts }, scene, revision: statistics !== null }
  return useNewest('drawPicture', frame.width > 0 ? question : null)
}

/** Tells the page, after the paint, that the main view has its first answer. */
export function useFirstAnswer({ done, error }: { done: unknown; error: string | null }): void {
  const { pictureDrawn, nothingToDraw } = useDataset().selection
  const drawn = done !== null
  useEffect(() => {
    if (drawn) pictureDrawn()
    else if (error) nothingToDraw()
  }, [pictureDrawn, nothingToDraw, drawn, error])
}

export function dimLabel({ plan }: Shown, dim: number): string {
  return shortLabel(plan.logicalNames, dim)
}
