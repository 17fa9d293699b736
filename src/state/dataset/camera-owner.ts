import { sceneOf } from '../../core/render/scene.ts'
import { type DisplayStore, FITTED, lookOf } from './display.ts'
import type { SelectionStore } from './selection.ts'
import type { ShownStore } from './shown.ts'

/**
 * Fits the camera when another column is shown, unless that has the same height and width, as a picture and its mask
 * do. Gives a function that hands the present camera to whichever column is shown next.
 */
export function fitUnrelatedColumns(
  selection: SelectionStore,
  shownStore: ShownStore,
  display: DisplayStore,
): () => void {
  let owner: { column: string; size: string } | null = null
  shownStore.subscribe(({ shown }) => {
    if (shown?.column !== selection.getState().column) return
    const { column, plan } = shown
    const { width, height } = sceneOf(plan, lookOf(display.getState(), column), 'picture')
    const size = `${height} ${width}`
    if (owner && owner.column !== column && owner.size !== size) display.setCamera(FITTED)
    owner = { column, size }
  })
  return () => (owner = null)
}
