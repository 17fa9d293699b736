import { isAbort, messageOf } from '../../core/errors.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Look } from '../../core/render/look.ts'
import { sceneOf } from '../../core/render/scene.ts'
import { renderThumbnail, type Thumbnail } from '../../core/render/thumbnail.ts'
import { type Run, tensorAt } from '../../core/tensor/tensor.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import { moving } from '../../jobs/pool/remote.ts'
import { readRuns } from '../../dataset/rows.ts'
import type { RowRule } from '../../jobs/rules/apply.ts'
import type { Overlay } from './annotations.ts'
import { cachedTensor, datasetOf, type OfDataset, throughRules } from '../datasets.ts'

export interface ThumbnailStyle {
  column: string
  rules?: RowRule[]
  recipe: Recipe
  look: Look
  /** In device pixels. */
  size: number
  over?: Overlay
}

/** Neighbouring rows are read together up to about this size, so that the main picture never waits long behind them. */
const READ_BYTES = 4 * 2 ** 20
/** So few rows are read one by one, through the cache that the main picture shares. */
const FEW_ROWS = 6

const failed = (error: string): Thumbnail => ({ text: '!', error })

async function draw(
  run: Run,
  index: number,
  { dataset, row, recipe, look, size, over }: OfDataset & ThumbnailStyle & { row: number },
  context: Context,
): Promise<Thumbnail> {
  if (run.kind === 'invalid') return failed(run.error)
  try {
    const tensor = run.kind === 'null' ? null : tensorAt(run, index)
    if (!tensor) return { text: 'null' }
    const plan = planRecipe(tensor, recipe)
    const drawn = renderThumbnail(tensor, plan, look, size)
    if (typeof drawn === 'string') return { text: drawn }
    if (!over) return drawn
    const { drawOverlay } = await import('./annotations.ts')
    return await drawOverlay({ ...over, dataset, row }, drawn, sceneOf(plan, look, 'picture'), size, context)
  } catch (error) {
    if (isAbort(error)) throw error
    return failed(messageOf(error))
  }
}

/** `rows` ascend. */
export async function drawThumbnails(
  request: OfDataset & ThumbnailStyle & { rows: number[] },
  context: Context,
): Promise<Thumbnail[]> {
  const { column, rows } = request
  const thumbnails: Thumbnail[] = []
  let rowBytes = Infinity
  while (thumbnails.length < rows.length) {
    await checkpoint(context)
    const row = rows[thumbnails.length]
    let count = 1
    const most = rows.length <= FEW_ROWS ? 1 : READ_BYTES / rowBytes
    while (rows[thumbnails.length + count] === row + count && count + 1 <= most) count++
    try {
      if (count === 1) {
        // A row alone may be a large one, and is then likely to be in the cache as the main picture.
        const tensor = await cachedTensor({ dataset: request.dataset, column, row }, context)
        rowBytes = tensor?.bytes.length ?? rowBytes
        const run: Run = tensor ? { ...tensor, kind: 'tensors', count: 1 } : { kind: 'null', count: 1 }
        thumbnails.push(await draw(throughRules([run], request.rules)[0], 0, { ...request, row }, context))
        continue
      }
      const stored = await readRuns(datasetOf(request), column, row, row + count, context)
      for (const run of throughRules(stored, request.rules)) {
        for (let index = 0; index < run.count; index++) {
          await checkpoint(context)
          thumbnails.push(await draw(run, index, { ...request, row: rows[thumbnails.length] }, context))
        }
      }
    } catch (error) {
      if (isAbort(error)) throw error
      // Row by row from here, to tell which of them cannot be read.
      if (count > 1) rowBytes = Infinity
      else thumbnails.push({ ...failed(messageOf(error)), isUnread: true })
    }
  }
  return moving(
    thumbnails,
    thumbnails.flatMap((thumbnail) => ('rgba' in thumbnail ? [thumbnail.rgba.buffer] : [])),
  )
}
