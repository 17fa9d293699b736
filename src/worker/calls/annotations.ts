import { UserError } from '../../core/errors.ts'
import { type Plan, planRecipe } from '../../core/recipe/plan.ts'
import {
  type Annotation,
  isMask,
  isOutlined,
  isShapes,
  partnerLook,
  type Shapes,
} from '../../core/render/annotations/annotation.ts'
import { judgeColumn, type Judgement, type SampledRow } from '../../core/render/annotations/judge.ts'
import { drawMask, linkedLook, maskScene } from '../../core/render/annotations/mask.ts'
import { layOver, rasterOfShapes } from '../../core/render/annotations/over.ts'
import { numbersOf, type Objects, placeShapes } from '../../core/render/annotations/shapes.ts'
import { drawRegion, type Raster, wholeRegion } from '../../core/render/draw.ts'
import type { Look } from '../../core/render/look.ts'
import { type Scene, sceneOf } from '../../core/render/scene.ts'
import { type Values, valuesOf } from '../../core/render/values.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { formatShape } from '../../core/text/format.ts'
import { readShapes } from '../../dataset/rows.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import { type Member, membersOf, type PlainValue } from '../../formats/encodings/members.ts'
import { classMember, type ClassNames, classOf, readClassNames } from '../../jobs/annotations/classes.ts'
import { readMember, schemaOf, tensorOfObjects } from '../../jobs/annotations/read.ts'
import type { RowRequest } from './viewer.ts'
import { cachedTensor, datasetOf, host, type OfDataset } from '../datasets.ts'

/** A column with the edits and the look that it is shown with. */
export type Styled = Omit<RowRequest, 'dataset' | 'row'> & { look: Look }

export type JudgeRequest = OfDataset & Styled & { picture: Styled }
export type ObjectsRequest = RowRequest & { annotation: Shapes; names: ClassNames }

export interface Judged extends Judgement {
  column: string
  /** The column of the pictures that it was judged against. */
  picture: string
  names: ClassNames
}

/** A column to draw over each thumbnail of another. */
export interface Overlay extends Styled {
  annotation: Annotation
  names: ClassNames
  opacity: number
}

/** A column is judged by its first rows that hold something: at most so many, of so many bytes, among so many. */
const SAMPLE = { rows: 16, bytes: 8 * 2 ** 20, searched: 256 }

const isListed = (request: OfDataset & { column: string }): boolean =>
  datasetOf(request).info.listedShapes.includes(request.column)

async function membersFor(request: OfDataset, context: Context): Promise<Member[]> {
  return membersOf(await schemaOf(datasetOf(request), context))
}

/** Of a tensor column or of shapes in a list of structs. Null for a null row. */
async function readRow(request: RowRequest, context: Context): Promise<{ values: Values; plan: Plan } | null> {
  const member = isListed(request) && (await membersFor(request, context)).find(({ name }) => name === request.column)
  const tensor = member
    ? tensorOfObjects(await readMember(datasetOf(request), member, request.row, context))
    : await cachedTensor(request, context)
  const plan = tensor && planRecipe(tensor, request.recipe)
  return plan && { plan, values: valuesOf(tensor, plan) }
}

/** Of pictures that are stored like `first`, only the size is read, which spares decoding them. */
async function pictureOf(
  request: RowRequest & Styled,
  first: Plan | undefined,
  context: Context,
): Promise<Plan | undefined> {
  const { column, row, rules = [], recipe } = request
  const [shape] = first && rules.length === 0 ? await readShapes(datasetOf(request), column, row, row + 1, context) : []
  if (first && shape?.length === first.input.shape.length) return planRecipe({ ...first.input, shape }, recipe)
  return (await readRow(request, context))?.plan
}

async function readSample(request: JudgeRequest, context: Context): Promise<Map<number, SampledRow>> {
  const { dataset, picture } = request
  const sample = new Map<number, SampledRow>()
  const end = Math.min(datasetOf(request).info.rows, SAMPLE.searched)
  let under: Plan | undefined
  for (let row = 0, bytes = 0; row < end && sample.size < SAMPLE.rows && bytes < SAMPLE.bytes; row++) {
    await checkpoint(context)
    try {
      const own = await readRow({ ...request, row }, context)
      if (!own || elementCount(own.values.view.shape) === 0) continue
      bytes += own.values.bytes.length
      under = await pictureOf({ ...picture, dataset, row }, under, context)
      if (under) sample.set(row, { ...own, picture: sceneOf(under, picture.look, 'picture') })
    } catch (error) {
      // Such a row says what is wrong with it when it is shown.
      if (!(error instanceof UserError)) throw error
    }
  }
  return sample
}

export async function judgeAnnotation(request: JudgeRequest, context: Context): Promise<Judged> {
  const { column, look } = request
  const [dataset, members] = [datasetOf(request), await membersFor(request, context)]
  const sample = await readSample(request, context)
  const judged = {
    ...judgeColumn(column, [...sample.values()], look, !isListed(request)),
    column,
    picture: request.picture.column,
  }
  const namesOf = (member?: Member): Promise<ClassNames> => readClassNames(dataset, member, host, context)
  if (isMask(judged.annotation)) return { ...judged, names: await namesOf(members.find(({ name }) => name === column)) }
  const member = isShapes(judged.annotation) && classMember(members, column)
  if (!member) return { ...judged, names: {} }

  const seen = new Set<PlainValue>()
  for (const row of sample.keys())
    for (const value of listOf(await readMember(dataset, member, row, context))) seen.add(value)
  const texts = [...seen].filter((value) => typeof value === 'string').sort()
  const names = texts.length > 0 ? Object.fromEntries(texts.map((text, at) => [at + 1, text])) : await namesOf(member)
  const classes = [...seen].flatMap((value) => classOf(value, names)?.number ?? []).sort((a, b) => a - b)
  return { ...judged, names, classes }
}

const listOf = (value: PlainValue): PlainValue[] => (Array.isArray(value) ? value : [value])

/** Null for a null row. */
export async function objectsOfRow(request: ObjectsRequest, context: Context): Promise<Objects | null> {
  const { column, row, annotation, names } = request
  const own = await readRow(request, context)
  if (!own) return null
  const { shape } = own.values.view
  const numbers = numbersOf(own.values, annotation.width)
  if (!numbers) throw new UserError(`This row of ${column} is ${formatShape(shape)}, which makes no ${annotation.kind}`)
  const member = classMember(await membersFor(request, context), column)
  const given = member ? listOf(await readMember(datasetOf(request), member, row, context)) : []
  // An object has one box, but may have many points.
  const isPaired =
    given.length === numbers.length || (annotation.kind === 'points' && shape.length > 1 && given.length === shape[0])
  const classes = given.map((value) => classOf(value, names))
  const each = numbers.length / given.length
  return { numbers, classes: isPaired ? numbers.map((_, at) => classes[Math.floor(at / each)]) : null }
}

/** A row's thumbnail with its annotation, at most `size` pixels a side. `scene` is what the thumbnail shows. */
export async function drawOverlay(
  request: Overlay & RowRequest,
  thumbnail: Raster,
  scene: Scene,
  size: number,
  context: Context,
): Promise<Raster> {
  const { annotation, opacity } = request
  if (scene.y < 0 || scene.isWaves) return thumbnail
  // Lines stay thin however few pixels the picture has.
  const scale = size / Math.max(thumbnail.width, thumbnail.height)
  const [width, height] = [thumbnail.width, thumbnail.height].map((side) => Math.round(side * scale))
  if (isShapes(annotation)) {
    const objects = await objectsOfRow({ ...request, annotation }, context)
    if (!objects) return thumbnail
    return layOver(
      thumbnail,
      rasterOfShapes(placeShapes(objects, annotation, request.look, scene.tile), { width, height }),
      1,
    )
  }
  const own = await readRow(request, context)
  if (!own) return thumbnail
  const { values, plan } = own
  const mask = isMask(annotation) ? annotation : undefined
  const look = linkedLook(scene, plan, partnerLook(request.look, true), mask)
  const over = mask ? maskScene(plan, look, mask) : sceneOf(plan, look, 'picture')
  const { x, y } = wholeRegion(over)
  const region = { x: { ...x, pixels: width }, y: { ...y, pixels: height } }
  const drawn = mask ? drawMask(values, plan, look, mask, region, true) : drawRegion(values, over, look, region)
  return layOver(thumbnail, drawn, mask && isOutlined(mask, look) ? 1 : opacity)
}
