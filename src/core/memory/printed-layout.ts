import { UserError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import type { Strided } from './format.ts'
import { type PrintedList, readConsoleText, type Role } from './console-text.ts'
import { formatTuple, plural } from '../text/format.ts'
import { rowMajorStrides } from '../tensor/view.ts'

/** PyTorch counts strides in elements, and numpy in bytes. */
export type StrideUnit = 'elements' | 'bytes'

export interface Printed {
  shape: number[] | null
  strides: number[] | null
  /** Null where the text does not show which library printed it. */
  unit: StrideUnit | null
  /** In bytes, where the text shows the element's type or size. */
  itemSize: number | null
}

/** From uint8 to complex128. */
export const ITEM_SIZES = [1, 2, 4, 8, 16]

const other = (role: Role): Role => (role === 'shape' ? 'strides' : 'shape')

/** What the first of two lists is, by PyTorch's type, by labels, or by the order in which the code asked for them. */
function firstRole(first: PrintedList, second: PrintedList): Role {
  if (first.isSize !== second.isSize) return first.isSize ? 'shape' : 'strides'
  const asked = [...first.mentions, ...second.mentions.slice(-1)].slice(-2)
  if (first.isSize || (asked.length === 2 && asked[0] === asked[1])) {
    const kind = first.isSize || asked[0] === 'shape' ? 'shapes' : 'lists of strides'
    throw new UserError(`The text holds two ${kind}. Give one tensor's shape and strides`)
  }
  return second.mentions.length > 0 ? other(asked.at(-1)!) : (asked[0] ?? 'shape')
}

function unitIn(text: string): StrideUnit | null {
  if (/\.strides\b|typestr|itemsize:/.test(text)) return 'bytes'
  return /torch\.Size|\bstride\(\)|\bsize=.*\bstride=/s.test(text) ? 'elements' : null
}

/** Only what was printed tells: code may make an array of one type, and then cast it. */
function itemSizeIn(text: string): number | null {
  const bytes = /(?:itemsize\s*[=:]\s*|typestr['"]:\s*['"].[a-z])(\d+)/.exec(text)?.[1]
  const bits = /(?:^|[)\]],?\s+|dtype\('|type(?:: |=))(?:u?int|float|complex)(\d+)\b/m.exec(text)?.[1]
  return Number(bytes) || Number(bits) / 8 || null
}

/**
 * Finds a shape, strides or both in what PyTorch or numpy printed, with or without the code and prompts around it. A
 * lone list that nothing names is `bare`. Null where the text is just a typed list, or holds none.
 */
export function readPrinted(pasted: string, bare: Role = 'shape'): Printed | null {
  const { lists, strays, text, hadPrompts } = readConsoleText(pasted)
  const [first, second] = lists
  if (!first || (!second && !hadPrompts && first.mentions.length === 0)) return null
  if (lists.length > 2) {
    const shown = lists.slice(0, 4).map(({ values }) => formatTuple(values))
    throw new UserError(
      `The text holds ${lists.length} lists: ${shown.join(', ')}${lists.length > 4 ? ', …' : ''}. Give one tensor's shape and strides`,
    )
  }
  const itemSize = itemSizeIn(text) ?? (/\.itemsize\b/.test(text) && strays.length === 1 ? strays[0] : null)
  if (strays.length > 0 && !/itemsize|element_size|storage_offset|ndim|numel|nbytes/.test(text))
    throw new UserError(`The text also holds ${strays[0]}, which is in neither the shape nor the strides`)
  const asksBoth = new Set(first.mentions.slice(-2)).size > 1
  if (!second && asksBoth && !text.includes('typestr'))
    throw new UserError('The text asks for a shape and strides, but holds only one of them whole')
  const role = second ? firstRole(first, second) : first.isSize ? 'shape' : (first.mentions.at(-1) ?? bare)
  const [shape, strides] = role === 'shape' ? [first, second] : [second, first]
  return { shape: shape?.values ?? null, strides: strides?.values ?? null, unit: unitIn(text), itemSize }
}

/** As `readPrinted`, where a shape is needed. */
export function parsePrintedLayout(text: string): (Printed & { shape: number[] }) | null {
  const printed = readPrinted(text)
  if (printed && !printed.shape) throw new UserError('The text holds strides, but no shape')
  return printed && { ...printed, shape: printed.shape! }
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

/**
 * The bytes to an element that the strides may be counted in, where 1 also stands for elements. With several, only the
 * user knows: every second float16 and every uint8 of four have the strides of a whole float32 array.
 */
export function possibleItemSizes({ strides, unit, itemSize }: Printed): number[] {
  if (unit === 'elements' || !strides?.some(Boolean)) return [1]
  if (itemSize) return [itemSize]
  return ITEM_SIZES.filter((size) => strides.every((stride) => stride % size === 0))
}
