import { useEffect } from 'react'
import { shortLabel } from '../../core/tensor/dim-names.ts'
import { isOutlined, type Mask } from '../../core/render/annotations/annotation.ts'
import { maskScene } from '../../core/render/annotations/mask.ts'
import type { Look } from '../../core/render/look.ts'
import { type Arrangement, type Scene, sceneOf } from '../../core/render/scene.ts'
import type { Request } from '../../state/dataset/scope.ts'
import { rowRequest, type Shown } from '../../state/dataset/shown.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { type Newest, useNewest } from '../../state/hooks/use-newest.ts'
import type { Statistics } from '../../state/hooks/use-statistics.ts'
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
  /** Set where the row is drawn as a mask of another column. */
  mask?: Mask
  request: Omit<SceneRequest, 'dataset'>
}

export function layerOf(subject: Subject, mask?: Mask): Layer {
  const { shown, look, arrangement } = subject
  const scene = mask ? maskScene(shown.plan, look, mask) : sceneOf(shown.plan, look, arrangement)
  return { ...subject, scene, mask, request: { ...rowRequest(shown), look, arrangement } }
}

export type Drawn = Newest<{ request: Request<'drawPicture'>; scene: Scene }, CallAnswer<'drawPicture'>>

/** CSS pixels that an element needs before its numbers are written in it. */
const TEXT_ROOM = { width: 36, line: 12, padding: 6 }
/** CSS pixels below which one marked element is easily missed. */
const PLAIN_TO_SEE = 8

function pictureRequest(
  { scene, request, mask, look }: Layer,
  { box, frame }: Viewport,
  isOver: boolean,
): Request<'drawPicture'> {
  const [across, down] = [box.width / scene.width, box.height / scene.height]
  const hasRoom =
    across >= TEXT_ROOM.width && down >= Math.max(1, scene.channels.length) * TEXT_ROOM.line + TEXT_ROOM.padding
  const withTexts = hasRoom && !isOver && mask?.kind !== 'classes'
  const detail = withTexts ? 'texts' : Math.min(across, down) < PLAIN_TO_SEE ? 'lone' : undefined
  const region = visibleRegion(scene, box, frame)
  if (isOver && mask && isOutlined(mask, look)) {
    // An outline is as thin at any zoom, so it is drawn in the screen's pixels.
    region.x.pixels = Math.ceil(region.x.count * across)
    region.y.pixels = Math.ceil(region.y.count * down)
  }
  return { ...request, region, mask, isOver, detail }
}

export function useDrawing(layer: Layer | null, viewport: Viewport, isOver = false): Drawn {
  // A large row is first drawn with a range from a sample, and again once its extremes are known.
  const question = layer && {
    request: pictureRequest(layer, viewport, isOver),
    scene: layer.scene,
    revision: layer.statistics !== null,
  }
  return useNewest('drawPicture', viewport.frame.width > 0 ? question : null)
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
