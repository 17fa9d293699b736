import type { BoxFormat, Look, Units } from '../look.ts'

/** A column that says which class each pixel has. */
export interface Mask {
  kind: 'labels' | 'classes' | 'colours'
  /** The logical dimension that has a plane for each class, or that only repeats the labels; -1 if there is none. */
  dim: number
  /** Of the rows that it was judged by. In others, `dim` means nothing. */
  rank: number
  /** What the planes of classes hold. */
  scores: 'one-hot' | 'probabilities' | 'logits' | null
  /** Whether every pixel has a class, so that class 0 is the background. A stack of objects' masks has none. */
  hasBackground: boolean
  /** Set where there is one plane of probabilities, such as a matte: the class whose they are. */
  onlyClass?: number
}

/** A column of coordinates in another's pictures. */
export interface Shapes {
  kind: 'boxes' | 'points'
  /** The numbers that one box or point takes. A point's third is 0 where it was not labelled, as in COCO. */
  width: number
  format: BoxFormat
  units: Units
}

/** What a column is to the pictures that it is drawn with. It is judged once, and holds for every row. */
export type Annotation = Mask | Shapes | { kind: 'picture' }

export const BOX_NAME = /box|(?<![a-z])(rects?|rois?)(?![a-z])/i
export const POINT_NAME = /key_?point|kpts?|kps|landmark|(^|\.)(points|joints)(_?2d)?$/i

export const isNamedAsShapes = (name: string): boolean => BOX_NAME.test(name) || POINT_NAME.test(name)
export const isShapes = (annotation: Annotation): annotation is Shapes => 'units' in annotation
export const isMask = (annotation: Annotation): annotation is Mask => 'dim' in annotation

/** The classes that are left clear. */
export function hiddenClasses(annotation: Annotation, look: Look): number[] {
  return look.hidden ?? (isMask(annotation) && annotation.hasBackground ? [0] : [])
}

/** In place of a class whose probability is drawn. */
export const LIKELIEST = -1

export function heatOf({ scores, onlyClass }: Mask, look: Look): number {
  return scores === 'probabilities' ? (look.heat ?? onlyClass ?? LIKELIEST) : LIKELIEST
}

export const isHeat = (mask: Mask, look: Look): boolean => heatOf(mask, look) !== LIKELIEST

export function isOutlined(mask: Mask, look: Look): boolean {
  return look.outline && !isHeat(mask, look)
}

/** Grey would be lost on a picture. */
export function partnerLook(look: Look, isOver: boolean): Look {
  return isOver && look.map === null ? { ...look, map: 'viridis' } : look
}

/** Below this, a class's probability would only tint the whole picture. */
const FAINT = 0.1

/** Where every pixel has a class, the likeliest is drawn however unsure it is. */
export function thresholdOf(mask: Mask, look: Look): number {
  if (mask.scores !== 'probabilities') return mask.scores === 'logits' ? -Infinity : 0.5
  return look.threshold ?? (isHeat(mask, look) ? FAINT : mask.hasBackground && mask.dim >= 0 ? 0 : 0.5)
}
