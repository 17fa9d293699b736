import { messageOf } from '../../core/errors.ts'
import type { bakeChannelOrder } from '../../core/render/bake.ts'
import type { DatasetState } from './dataset.ts'
import { lookOf } from './display.ts'
import { appliedEdit } from './edited.ts'

/** Makes a display setting of the shown column part of its recipe, as one step that leaves the picture as it is. */
export function bakeLook(dataset: DatasetState, bake: typeof bakeChannelOrder): void {
  const { info, edits, display, showMessage } = dataset
  edits.setPreview(null)
  const { shown } = dataset.shown.getState()
  if (!shown) return
  const { column, layout } = shown
  const edit = appliedEdit(edits.getState(), column)
  const before = lookOf(display.getState(), column)
  try {
    const baked = bake(layout, info.columns.find(({ name }) => name === column)?.shape === null, edit, before)
    edits.asOneStep(() => {
      edits.setColumn(column, baked.edit)
      display.setLook(column, baked.look)
      display.recordLook(column, before)
    })
  } catch (error) {
    showMessage({ title: 'The setting cannot become part of the recipe', text: messageOf(error) })
  }
}
