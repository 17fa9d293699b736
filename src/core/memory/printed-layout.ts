import { UserError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import type { Strided } from './format.ts'
import { parseIntegers } from '../recipe/parse.ts'
import { plural } from '../text/format.ts'
import { rowMajorStrides } from '../tensor/view.ts'

/** PyTorch counts strides in elements, and numpy in bytes. */
export type StrideUnit = 'elements' | 'bytes'

export interface PrintedLayout {
  shape: number[]
  strides: number[] | null
  /** Null where the text does not show which library printed it. */
  unit: StrideUnit | null
}

const LIST = String.raw`[([][-−\d\s,_]*[)\]]`

function labelled(text: string, label: string): string | undefined {
  return new RegExp(String.raw`\b(?:${label})(?:\(\))?['"]?\s*[=:]?\s*(?:torch\.Size\()?(${LIST})`, 'i').exec(text)?.[1]
}

/**
 * Finds a shape and strides in what PyTorch or numpy printed: `torch.Size([3, 4]) (1, 3)`, `((3, 4), (16, 4))`,
 * `x.shape=(3, 4) x.strides=(16, 4)`, `np.info(x)`, `x.__array_interface__`. Null where it holds only a shape.
 */
export function parsePrintedLayout(text: string): PrintedLayout | null {
  const lists: string[] = text.match(new RegExp(LIST, 'g')) ?? []
  if (lists.length < 2 && !/shape['"]\s*:/.test(text)) return null
  const shape = labelled(text, 'shape|sizes?') ?? lists.find((list) => list !== labelled(text, 'strides?')) ?? lists[0]
  const strides = labelled(text, 'strides?') ?? (lists.length === 2 ? lists[1 - lists.indexOf(shape)] : undefined)
  let unit: StrideUnit | null = null
  if (/torch|\bstride\b/i.test(text)) unit = 'elements'
  else if (/\.strides|itemsize|typestr/.test(text)) unit = 'bytes'
  return { shape: parseIntegers(shape), strides: strides === undefined ? null : parseIntegers(strides), unit }
}

export function stridesFromBytes(strides: number[], itemSize: number): number[] {
  const odd = strides.find((stride) => stride % itemSize !== 0)
  if (odd !== undefined) throw new UserError(`${odd} bytes is not a whole number of ${itemSize}-byte elements`)
  return strides.map((stride) => stride / itemSize)
}

/** A typed shape and strides, checked. No strides means row-major; `itemSize` is 1 where they count elements. */
export function typedLayout(shape: number[], strides: number[] | null, itemSize: number): Strided {
  if (shape.length > LIMITS.rank) throw new UserError(`A shape has at most ${LIMITS.rank} dimensions`)
  if (shape.some((size) => size < 0)) throw new UserError('A size cannot be negative')
  if (!Number.isSafeInteger(shape.reduce((count, size) => count * Math.max(size, 1), 1))) {
    throw new UserError('The shape has too many elements to count exactly')
  }
  if (!strides) return { shape, strides: rowMajorStrides(shape) }
  if (strides.length !== shape.length) {
    throw new UserError(`The shape has ${plural(shape.length, 'dimension')}, but ${plural(strides.length, 'stride')}`)
  }
  return { shape, strides: stridesFromBytes(strides, itemSize) }
}

/** With no dtype to go by: byte strides are all multiples of the smallest, which is then one element. */
export function guessItemSize({ strides, unit }: PrintedLayout): number {
  if (unit === 'elements' || !strides) return 1
  const steps = strides.map(Math.abs)
  return [8, 4, 2].find((size) => steps.includes(size) && steps.every((step) => step % size === 0)) ?? 1
}
