import { isAbort, messageOf } from '../../core/errors.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Picture } from '../../core/render/draw.ts'
import type { Look } from '../../core/render/look.ts'
import { renderThumbnail } from '../../core/render/thumbnail.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import { moving } from '../../jobs/remote.ts'
import { cachedTensor } from '../session.ts'

export interface ThumbnailStyle {
  column: string
  recipe: Recipe
  look: Look
  /** In device pixels. */
  size: number
}

export type Thumbnail = Picture | { text: string; error?: string }

export async function drawThumbnails(
  request: ThumbnailStyle & { rows: number[] },
  context: Context,
): Promise<Thumbnail[]> {
  const { column, recipe, look, size } = request
  const thumbnails: Thumbnail[] = []
  for (const row of request.rows) {
    await checkpoint(context)
    try {
      const tensor = await cachedTensor({ column, row }, context)
      const drawn = tensor ? renderThumbnail(tensor, planRecipe(tensor, recipe), look, size) : 'null'
      thumbnails.push(typeof drawn === 'string' ? { text: drawn } : drawn)
    } catch (error) {
      if (isAbort(error)) throw error
      thumbnails.push({ text: '!', error: messageOf(error) })
    }
  }
  return moving(
    thumbnails,
    thumbnails.flatMap((thumbnail) => ('rgba' in thumbnail ? [thumbnail.rgba.buffer] : [])),
  )
}
