import { bytesOf } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { type Plan, planRecipe } from '../../core/recipe/plan.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Mask } from '../../core/render/annotations/annotation.ts'
import { drawMask, type MaskDrawing, maskScene } from '../../core/render/annotations/mask.ts'
import { type Distribution, distributionOf } from '../../core/render/distribution.ts'
import { boxOf, drawRegion, type Region, type Span } from '../../core/render/draw.ts'
import { type Box, textReader, textsIn } from '../../core/render/exact.ts'
import { findNext, type Sought } from '../../core/render/find.ts'
import { type Line, traceLines } from '../../core/render/lines.ts'
import { markEvery, type Spot } from '../../core/render/lone.ts'
import type { Look } from '../../core/render/look.ts'
import { MARK_NAMES } from '../../core/render/paint.ts'
import { renderPicture } from '../../core/render/picture.ts'
import { type Arrangement, sceneOf } from '../../core/render/scene.ts'
import { summarise, type Summary } from '../../core/render/statistics.ts'
import { storedNoData, type Values, valuesOf } from '../../core/render/values.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import { moving } from '../../jobs/pool/remote.ts'
import { cachedTensor, type Cell } from '../datasets.ts'

export interface RowRequest extends Cell {
  recipe: Recipe
}

export interface SceneRequest extends RowRequest {
  look: Look
  arrangement: Arrangement
}

/** A plot reads every element up to here, and evenly spaced ones beyond. */
const PLOT_ELEMENTS = 2 ** 24

/** The last summary of each cached row: drawing uses it once it is there, and never waits for it. */
const summaries = new WeakMap<Tensor, { key: string; summary: Summary }>()

const summaryKey = (recipe: Recipe, noData: number | null): string => JSON.stringify([recipe, noData])

function knownSummary(tensor: Tensor, recipe: Recipe, noData: number | null): Summary | null {
  const known = summaries.get(tensor)
  return known?.key === summaryKey(recipe, noData) ? known.summary : null
}

async function planned(request: RowRequest, context: Context): Promise<{ tensor: Tensor; plan: Plan; values: Values }> {
  const tensor = await cachedTensor(request, context)
  if (!tensor) throw new UserError(`Row ${request.row} is null`)
  const plan = planRecipe(tensor, request.recipe)
  return { tensor, plan, values: valuesOf(tensor, plan) }
}

export interface PictureRequest extends SceneRequest {
  region: Region
  /** Whether it lies over another picture. */
  isOver?: boolean
  mask?: Mask
  /** Large elements get their values written in them, and small ones a search for any that are not finite. */
  detail?: 'texts' | 'lone'
}

export async function drawPicture(
  request: PictureRequest,
  context: Context,
): Promise<MaskDrawing & { texts: string[][][] | null; lone: Spot[] }> {
  const { recipe, look, region, mask, isOver = false, detail } = request
  const { tensor, plan, values } = await planned(request, context)
  const scene = mask ? maskScene(plan, look, mask) : sceneOf(plan, look, request.arrangement)
  const summary = knownSummary(tensor, recipe, look.noData)
  const drawing = mask
    ? drawMask(values, plan, look, mask, region, isOver)
    : { ...drawRegion(values, scene, look, region, { summary, clearZero: isOver }), classes: [] }
  const hasOdd = summary && summary.nan + summary.infinite + summary.nulls > 0
  const odd = detail === 'lone' && hasOdd && !mask ? markEvery(values, scene, region, drawing) : { marks: [], lone: [] }
  const marks = MARK_NAMES.filter((mark) => [...drawing.marks, ...odd.marks].includes(mark))
  const texts = detail === 'texts' ? textsIn(values, scene, boxOf(region)) : null
  return moving({ ...drawing, marks, texts, lone: odd.lone }, [drawing.rgba.buffer])
}

export async function plotLines(request: SceneRequest & { span: Span }, context: Context): Promise<Line[]> {
  const { plan, values } = await planned(request, context)
  const noData = storedNoData(values.view.dtype, request.look.noData)
  return traceLines(values, sceneOf(plan, request.look, request.arrangement), request.span, noData, PLOT_ELEMENTS)
}

export async function textsAt(request: RowRequest & { indices: number[][] }, context: Context): Promise<string[]> {
  return request.indices.map(textReader((await planned(request, context)).values))
}

export async function textGrid(request: SceneRequest & { box: Box }, context: Context): Promise<string[][]> {
  const { plan, values } = await planned(request, context)
  return textsIn(values, sceneOf(plan, request.look, request.arrangement), request.box).map((row) => row.flat())
}

export async function rowStatistics(
  request: RowRequest & { noData: number | null; colour: number; channels: number[] },
  context: Context,
): Promise<Distribution & { summary: Summary }> {
  const { values, noData, summary } = await summarised(request, context)
  return { summary, ...distributionOf(values, summary, noData, request.colour, request.channels) }
}

/** The logical index of the next such element after `after`, going round; null if there is none. */
export async function findElement(
  request: RowRequest & { noData: number | null; sought: Sought; after: number[] | null },
  context: Context,
): Promise<number[] | null> {
  const { values, summary } = await summarised(request, context)
  return inTurns(findNext(values, summary, request.sought, request.after), context)
}

async function summarised(
  request: RowRequest & { noData: number | null },
  context: Context,
): Promise<{ values: Values; noData: number; summary: Summary }> {
  const { tensor, values } = await planned(request, context)
  const noData = storedNoData(values.view.dtype, request.noData)
  const summary =
    knownSummary(tensor, request.recipe, request.noData) ?? (await inTurns(summarise(values, noData), context))
  summaries.set(tensor, { key: summaryKey(request.recipe, request.noData), summary })
  return { values, noData, summary }
}

async function inTurns<Result>(steps: Generator<void, Result>, context: Context): Promise<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value
    await checkpoint(context)
  }
}

export async function pngOfRow(request: SceneRequest, context: Context): Promise<Blob> {
  const [{ encodePng }, { tensor, plan }] = await Promise.all([
    import('../../formats/images/png.ts'),
    planned(request, context),
  ])
  const { width, height, rgba } = renderPicture(tensor, plan, request.look, request.arrangement)
  const png = encodePng({ dtype: 'uint8', shape: [height, width, 4], bytes: bytesOf(rgba) })
  return new Blob([png as BlobPart], { type: 'image/png' })
}

export async function npyOfRow(request: RowRequest, context: Context): Promise<Blob> {
  const [{ rowAsNpy }, { tensor }] = await Promise.all([
    import('../../jobs/export/extract.ts'),
    planned(request, context),
  ])
  return new Blob(rowAsNpy(tensor, request.recipe, 'logical') as BlobPart[])
}
