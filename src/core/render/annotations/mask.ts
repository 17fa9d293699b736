import { UserError } from '../../errors.ts'
import type { Plan } from '../../recipe/plan.ts'
import { elementCount } from '../../tensor/tensor.ts'
import { slice, stepAlong, type View } from '../../tensor/view.ts'
import { formatShape } from '../../text/format.ts'
import { labelOfClass } from '../colours.ts'
import { type Drawing, drawRegion, type Raster, type Region } from '../draw.ts'
import { DEFAULT_LOOK, type Look } from '../look.ts'
import { depthsOf, type Scene, sceneOf } from '../scene.ts'
import { type ReadValues, storedNoData, type Values } from '../values.ts'
import { heatOf, hiddenClasses, isHeat, isOutlined, type Mask, thresholdOf } from './annotation.ts'

export interface MaskDrawing extends Drawing {
  /** The classes that the region holds, hidden or not, in order. */
  classes: number[]
}

/** In pixels of the drawing, on the inside of each area. */
const OUTLINE_WIDTH = 2
/** A legend has no use for more. */
export const MOST_CLASSES = 512
/** No probability, so it is left clear as no data. */
const UNLIKELY = -1
const NO_CLASS = -1
const BLACK = 0xff << 24

const HEAT_MAP = 'viridis'

function flattened(view: View, { dim, rank }: Mask): View {
  return view.shape.length === rank && view.shape[dim] > 0 ? slice(view, dim, 0, 1, 1) : view
}

/** A mask's classes make one plane, whatever their number. */
export function maskScene(plan: Plan, look: Look, mask: Mask): Scene {
  if (mask.kind === 'colours') return sceneOf(plan, look, 'picture')
  const map = isHeat(mask, look) ? HEAT_MAP : 'labels'
  return sceneOf({ ...plan, logical: flattened(plan.logical, mask) }, { ...look, alone: true, map }, 'picture')
}

/** The look with the sliders of the picture's: the last slider of one goes with the last of the other, and so on back. */
export function linkedLook(picture: Scene, plan: Plan, look: Look, mask?: Mask): Look {
  const at = plan.axes.map((_, axis) => look.at[axis] ?? 0)
  const leading = depthsOf(picture)
  const following = depthsOf(mask ? maskScene(plan, look, mask) : sceneOf(plan, look, 'picture'))
  following.slice(0, leading.length).forEach((dim, place) => (at[plan.axes[dim]] = picture.at[leading[place]]))
  return { ...look, at }
}

/** `isOver` a picture, what has no class is clear and outlines are possible. Else it is black. */
export function drawMask(
  values: Values,
  plan: Plan,
  look: Look,
  mask: Mask,
  region: Region,
  isOver: boolean,
): MaskDrawing {
  const { shape } = values.view
  if (mask.kind === 'classes' && shape.length !== mask.rank && elementCount(shape) > 0)
    throw new UserError(
      `This mask is ${formatShape(shape)}, while those of the first rows have ${mask.rank} dimensions`,
    )
  const scene = maskScene(plan, look, mask)
  const seen = new Set<number>()
  let drawing: Drawing
  if (mask.kind === 'colours') {
    drawing = drawRegion(values, scene, look, region)
    const pixels = new Int32Array(drawing.rgba.buffer)
    for (let at = 0; isOver && at < pixels.length; at++) if (pixels[at] === BLACK) pixels[at] = 0
  } else {
    const read = isHeat(mask, look) ? probabilityReader(values, mask, look) : labelReader(values, mask, look, seen)
    const view = { ...flattened(values.view, mask), dtype: 'float64' as const }
    const plain: Look = {
      ...DEFAULT_LOOK,
      range: 'fixed',
      markClipped: false,
      noData: isHeat(mask, look) ? UNLIKELY : null,
    }
    drawing = drawRegion({ ...values, view, read }, scene, plain, region, { clearZero: isOver })
    drawing.marks = drawing.marks.filter((mark) => mark !== 'noData')
  }
  if (isOver && isOutlined(mask, look)) keepOutlines(drawing)
  return { ...drawing, classes: [...seen].sort((a, b) => a - b) }
}

function classStep({ view }: Values, dim: number, plane: number): number {
  return dim < 0 ? 0 : stepAlong(view, dim, plane) - stepAlong(view, dim, 0)
}

function probabilityReader(values: Values, mask: Mask, look: Look): ReadValues {
  const threshold = thresholdOf(mask, look)
  const plane = mask.dim < 0 ? 0 : heatOf(mask, look)
  return (base, offsets, out) => {
    if (plane >= (values.view.shape[mask.dim] ?? 1)) return void out.fill(UNLIKELY)
    values.read(base + classStep(values, mask.dim, plane), offsets, out)
    for (let i = 0; i < offsets.length; i++) if (out[i] < threshold) out[i] = UNLIKELY
  }
}

/** Reads the label whose colour each pixel gets, and 0 where it stays clear. */
function labelReader(values: Values, mask: Mask, look: Look, seen: Set<number>): ReadValues {
  const hidden = new Set(hiddenClasses(mask, look))
  const noData = mask.kind === 'labels' ? storedNoData(values.view.dtype, look.noData) : NO_CLASS
  const read =
    mask.kind === 'labels' ? values.read : likeliestReader(values, mask, thresholdOf(mask, look), hidden, seen)
  return (base, offsets, out) => {
    read(base, offsets, out)
    let last = NaN
    let label = NaN
    for (let i = 0; i < offsets.length; i++) {
      if (!Number.isFinite(out[i])) continue
      if (out[i] !== last) {
        last = out[i]
        const number = Math.round(last) + 0
        if (last !== noData && seen.size < MOST_CLASSES) seen.add(number)
        label = last === noData || hidden.has(number) ? 0 : labelOfClass(number)
      }
      out[i] = label
    }
  }
}

/** Reads the class with the highest score. Where classes may overlap, a hidden one gives way to those beneath. */
function likeliestReader(
  values: Values,
  mask: Mask,
  threshold: number,
  hidden: Set<number>,
  seen: Set<number>,
): ReadValues {
  const { dim, hasBackground } = mask
  const planes = values.view.shape[dim] ?? 1
  return (base, offsets, out) => {
    const scores = new Float64Array(offsets.length)
    const best = new Float64Array(offsets.length).fill(-Infinity)
    out.fill(dim < 0 ? 0 : NO_CLASS)
    for (let plane = 0; plane < planes; plane++) {
      const number = dim < 0 ? 1 : plane
      if (!hasBackground && hidden.has(number)) {
        seen.add(number)
        continue
      }
      values.read(base + classStep(values, dim, plane), offsets, scores)
      for (let i = 0; i < scores.length; i++) {
        // No score beats a NaN, so it stays, and is marked.
        if (Number.isNaN(scores[i])) out[i] = best[i] = NaN
        else if (scores[i] >= threshold && scores[i] > best[i]) {
          best[i] = scores[i]
          out[i] = number
        }
      }
    }
  }
}

/** Clears the inside of each area of one colour. */
function keepOutlines({ width, height, rgba }: Raster): void {
  const pixels = new Int32Array(rgba.buffer)
  const before = pixels.slice()
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * width; x < width; x++, at++) {
      let isInside = true
      for (let reach = 1; isInside && reach <= OUTLINE_WIDTH; reach++) {
        isInside =
          before[at] === before[at - Math.min(reach, x)] &&
          before[at] === before[at + Math.min(reach, width - 1 - x)] &&
          before[at] === before[at - Math.min(reach, y) * width] &&
          before[at] === before[at + Math.min(reach, height - 1 - y) * width]
      }
      if (isInside) pixels[at] = 0
    }
  }
}
