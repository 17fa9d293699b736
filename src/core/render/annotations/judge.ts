import { isNamedAsMask } from '../../doctor/whole/standard.ts'
import { UserError } from '../../errors.ts'
import type { Plan } from '../../recipe/plan.ts'
import { dimKind } from '../../tensor/dim-names.ts'
import { identity } from '../../tensor/permutation.ts'
import { elementCount } from '../../tensor/tensor.ts'
import { slice, stepAlong } from '../../tensor/view.ts'
import type { AnnotationKind, Look } from '../look.ts'
import { depthsOf, type Scene, sceneOf } from '../scene.ts'
import { spreadOver } from '../statistics.ts'
import type { Values } from '../values.ts'
import { type Annotation, BOX_NAME, isNamedAsShapes, type Mask, POINT_NAME, type Shapes } from './annotation.ts'
import { MOST_CLASSES } from './mask.ts'
import { fittingShapes, MOST_NUMBERS, numbersOf, type RowNumbers } from './shapes.ts'

/** A row of the column, with the picture of the same row. */
export interface SampledRow {
  values: Values
  plan: Plan
  picture: Scene
}

export interface Judgement {
  annotation: Annotation
  /** What the column could be drawn as. */
  kinds: AnnotationKind[]
  /** The classes of a mask that the sample showed, in order. */
  classes: number[]
}

const SCORE_NAME = /mask|seg|prob|score|conf|salien/i
const LOGIT_NAME = /logit/i
const DEPTH_NAME = /depth|disparity/i

const PIXELS_A_ROW = 1024
/** Integers with so few values are labels, whatever the column is called. */
const FEW_LABELS = 32
/** With more, this share of the pixels must equal their neighbour. A digit on a plain ground reaches 0.8. */
const FLATNESS = { named: 0.5, unnamed: 0.9 }
/** Probabilities that were stored as float16 add up to 1 within this. */
const SUM_TOLERANCE = 0.02
/** A list of coordinates with no telling name is no longer than this, and this share of it fits the pictures. */
const MOST_UNNAMED_OBJECTS = 1000
const LEAST_UNNAMED_FIT = 0.9

/** What the rows suggest, unless the look says what to draw them as. What is no tensor column can only be shapes. */
export function judgeColumn(name: string, sample: SampledRow[], look: Look, isTensor = true): Judgement {
  const rows = sample.filter(({ values }) => elementCount(values.view.shape) > 0)
  const dim = rows.length > 0 ? classDim(rows[0], look) : -1
  const pixels = measure(rows, dim, look)
  const kinds = possibleKinds(rows, dim).filter((own) => isTensor || own === 'boxes' || own === 'points')
  if (kinds.length === 0) throw new UserError(`${name} holds neither boxes of 4 numbers nor points of 2 or 3`)
  const wanted = [look.drawAs, !isNamedAsShapes(name) && styledKind(look), ...likelyKinds(name, rows, dim, pixels)]
  const kind = wanted.find((own): own is AnnotationKind => kinds.some((possible) => possible === own)) ?? kinds.at(-1)!

  if (kind === 'picture') return { annotation: { kind }, kinds, classes: [] }
  if (kind === 'boxes' || kind === 'points') {
    const width = kind === 'boxes' ? 4 : pointWidth(rows)
    return { annotation: fittingShapes(kind, width, numbersIn(rows, width)).shapes, kinds, classes: [] }
  }
  const scores = kind !== 'classes' ? null : scoresIn(pixels)
  const hasBackground = kind !== 'classes' || dim < 0 || scores === 'logits' || pixels.addUpToOne
  const planes = dim < 0 ? 2 : rows[0].values.view.shape[dim]
  const onlyClass = dim < 0 || planes === 1 ? planes - 1 : undefined
  const classes = { labels: [...pixels.distinct].sort((a, b) => a - b), classes: identity(planes), colours: [] }[kind]
  return {
    annotation: { kind, dim, rank: rows[0]?.values.view.shape.length ?? 2, scores, hasBackground, onlyClass },
    kinds,
    classes: classes.filter(Number.isInteger).slice(0, MOST_CLASSES),
  }
}

function numbersIn(rows: SampledRow[], width: number): RowNumbers[] {
  return rows.map(({ values, picture }) => ({ numbers: numbersOf(values, width) ?? [], picture: picture.tile }))
}

/** Colours that the user chose for the column are kept when it lies over another. */
function styledKind({ map, mode, alone }: Look): AnnotationKind | null {
  if (map === 'labels') return 'labels'
  return map !== null || mode !== null || alone ? 'picture' : null
}

/** The dimension that the column has beyond its picture's plane and slices; -1 if there is none. */
function classDim({ plan, picture }: SampledRow, look: Look): number {
  const { shape } = plan.logical
  const isSlices = (dim: number): boolean => ['D', 'T'].includes(dimKind(plan.logicalNames?.[dim] ?? '') ?? '')
  if (shape.length === 3 && depthsOf(picture).length === 0 && !look.roles) {
    const plane = [picture.tile.height, picture.tile.width].join()
    const beside = [0, 2].find((dim) => shape.toSpliced(dim, 1).join() === plane && !isSlices(dim))
    if (beside !== undefined) return beside
  }
  const scene = sceneOf(plan, look, 'picture')
  const depths = depthsOf(scene)
  if (shape[scene.colour] > 1) return scene.colour
  return depths.length > depthsOf(picture).length ? (depths.find((dim) => !isSlices(dim)) ?? -1) : -1
}

interface Pixels {
  distinct: Set<number>
  /** The share of pixels that equal their neighbour. */
  flatness: number
  /** Of the planes along the class dimension, at every pixel. */
  addUpToOne: boolean
  areEqual: boolean
}

function measure(rows: SampledRow[], dim: number, look: Look): Pixels {
  const pixels = { distinct: new Set<number>(), flatness: 0, addUpToOne: true, areEqual: dim >= 0 }
  for (const { values, plan } of rows) {
    const planes = values.view.shape[dim] ?? 1
    const plane = dim in values.view.shape ? slice(values.view, dim, 0, 1, 1) : values.view
    const { x } = sceneOf({ ...plan, logical: plane }, look, 'picture')
    const pair = (first: number): Int32Array =>
      spreadOver(plane.shape[x] > 1 ? slice(plane, x, first, 1, plane.shape[x] - 1) : plane, PIXELS_A_ROW)
    const read = (offsets: Int32Array, at: number): Float64Array => {
      const line = new Float64Array(offsets.length)
      values.read(at && stepAlong(values.view, dim, at) - stepAlong(values.view, dim, 0), offsets, line)
      return line
    }
    const offsets = pair(0)
    const lines = identity(planes).map((at) => read(offsets, at))
    const beside = read(pair(1), 0)
    lines[0].forEach((first, at) => {
      const own = lines.map((line) => line[at])
      if (first === beside[at]) pixels.flatness += 1 / offsets.length / rows.length
      if (!own.every(Number.isFinite)) return
      for (const value of own) pixels.distinct.add(value)
      pixels.addUpToOne &&= Math.abs(own.reduce((sum, value) => sum + value) - 1) <= SUM_TOLERANCE
      pixels.areEqual &&= own.every((value) => value === first)
    })
  }
  return pixels
}

function scoresIn({ distinct }: Pixels): Mask['scores'] {
  const values = [...distinct]
  if (values.every((value) => value === 0 || value === 1 || value === 255)) return 'one-hot'
  return values.every((value) => value >= 0 && value <= 1) ? 'probabilities' : 'logits'
}

function possibleKinds(rows: SampledRow[], dim: number): AnnotationKind[] {
  const shapes = rows.map(({ values }) => values.view.shape)
  const every = (test: (shape: number[]) => boolean): boolean => shapes.every(test)
  const isPlane = every((shape) => shape.length >= 2)
  const isList = every((shape) => elementCount(shape) <= MOST_NUMBERS && shape.length <= 3)
  const isCoordinates = (shape: number[]): boolean => shape.length < 3 || shape[2] <= 3
  const possible: Record<AnnotationKind, boolean> = {
    labels: isPlane,
    classes: isPlane,
    colours: dim >= 0 && every((shape) => shape[dim] === 3 || shape[dim] === 4),
    boxes: isList && every((shape) => (shape.length === 1 ? shape[0] % 4 === 0 : shape.length === 2 && shape[1] === 4)),
    points: isList && every(isCoordinates) && [2, 3].some((width) => every((shape) => shape.at(-1)! % width === 0)),
    picture: true,
  }
  return (Object.keys(possible) as AnnotationKind[]).filter((kind) => possible[kind])
}

/** Three numbers a point, unless the lists are of pairs: COCO's third is 0, 1 or 2, and a model's is a probability. */
function pointWidth(rows: SampledRow[]): number {
  const triples = rows.map(({ values }) => numbersOf(values, 3))
  if (triples.includes(null)) return 2
  const hasPairs = rows.every(({ values }) => numbersOf(values, 2))
  const all = triples.flatMap((own) => own!)
  const isFlag = all.every(([, , third]) => third === 0 || third === 1 || third === 2)
  const isScore = all.every(([, , third]) => third <= 1) && all.some(([x]) => x > 2)
  return !hasPairs || isFlag || isScore ? 3 : 2
}

function likelyKinds(name: string, rows: SampledRow[], dim: number, pixels: Pixels): (AnnotationKind | false)[] {
  const isListOf = (kind: Shapes['kind'], width: number): boolean =>
    rows.length > 0 &&
    rows.every(({ values: { view }, picture }) => {
      const [count, last] = view.shape
      return (
        view.shape.length === 2 && last === width && count <= MOST_UNNAMED_OBJECTS && picture.tile.width > 2 * width
      )
    }) &&
    fittingShapes(kind, width, numbersIn(rows, width)).share >= LEAST_UNNAMED_FIT
  const isNamed = isNamedAsMask(name)
  const isWhole = [...pixels.distinct].every(Number.isInteger)
  const isFlat = pixels.distinct.size <= FEW_LABELS || pixels.flatness >= FLATNESS[isNamed ? 'named' : 'unnamed']
  const isDrawn = isWhole && isFlat && (isNamed || rows.length > 0) && !DEPTH_NAME.test(name)
  const scores = scoresIn(pixels)
  const planes = rows[0]?.values.view.shape[dim] ?? 1
  const isOneHot = isDrawn && scores === 'one-hot' && !(planes === 3 && pixels.distinct.has(255))
  const areLikely = scores === 'probabilities' && (SCORE_NAME.test(name) || (planes > 1 && pixels.addUpToOne))
  // One object a row, or none, looks like a single plane of labels.
  const isStack = new Set(rows.map(({ values }) => values.view.shape[dim])).size > 1
  return [
    BOX_NAME.test(name) && 'boxes',
    POINT_NAME.test(name) && 'points',
    isListOf('boxes', 4) && 'boxes',
    isListOf('points', 2) && 'points',
    isDrawn && !isStack && (dim < 0 || (pixels.areEqual && (planes === 1 || planes === 3))) && 'labels',
    (isOneHot || areLikely || (planes > 1 && LOGIT_NAME.test(name))) && 'classes',
    isDrawn && isNamed && 'colours',
  ]
}
