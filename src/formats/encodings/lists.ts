import type { Field } from 'apache-arrow'
import { type DType, itemSize } from '../../core/tensor/dtype.ts'
import { LIMITS } from '../../core/limits.ts'
import { elementCount, type Run, type Tensor } from '../../core/tensor/tensor.ts'
import { formatCount, formatShape } from '../../core/text/format.ts'
import { rowMajorStrides } from '../../core/tensor/view.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import { extensionName } from '../arrow/metadata.ts'
import { declare, type Declared, declareSizes, type Decoder, type Site } from './encoding.ts'
import { RunBuilder } from './run-builder.ts'
import { sizesProblem } from './shapes.ts'
import { BFLOAT16, elementDtype, fixedLength, listItem, startsOf } from './storage.ts'

/** One depth of nested lists: list `i` holds the items `startOf(i)` to `startOf(i + 1)` of the next. */
interface Level {
  lists: ArrayData
  startOf: (list: number) => number
}

/** The dtype of lists of lists of numbers, and the size that each level's type fixes. Null for other types. */
export function nestedNumbers(field: Field): { dtype: DType; sizes: (number | null)[] } | null {
  const sizes: (number | null)[] = []
  for (let item = listItem(field); item; field = item, item = listItem(item)) sizes.push(fixedLength(field.type))
  const dtype = elementDtype(field)
  return dtype && sizes.length > 0 ? { dtype, sizes } : null
}

function ragged(dim: number, one: number, other: number): string {
  const lengths = `${formatCount(one)} and ${formatCount(other)}`
  return `The row is ragged, so it has no shape: its lists along dimension ${dim} have lengths ${lengths}`
}

/** Measures a row whose inner lists may be null, and copies it with null elements in their place. */
function addWithGaps(builder: RunBuilder, declared: Declared, levels: Level[], row: number): void {
  const sizes = declared.shape ?? declared.uniformShape!
  const measured: (number | undefined)[] = []
  const innermost: { start: number; index: number[] }[] = []
  let problem: string | null = null
  const visit = (list: number, index: number[]): void => {
    const dim = index.length
    const { lists, startOf } = levels[dim]
    if (!isValid(lists, list)) return
    const [start, length] = [startOf(list), startOf(list + 1) - startOf(list)]
    if ((measured[dim] ??= length) !== length) problem ??= ragged(dim, measured[dim], length)
    if (dim === levels.length - 1) innermost.push({ start, index })
    else for (let item = 0; item < length && !problem; item++) visit(start + item, [...index, item])
  }
  visit(row, [])
  const shape = sizes.map((size, dim) => measured[dim] ?? size ?? 0)
  const [size, count, strides] = [itemSize(declared.dtype), elementCount(shape), rowMajorStrides(shape)]
  problem ??= sizesProblem(shape, sizes)
  if (count * size > LIMITS.tensorBytes) problem ??= `A tensor of shape ${formatShape(shape)} is above the size limit`
  if (problem) return builder.addInvalid(problem)

  const copy = { bytes: new Uint8Array(count * size), valid: new Uint8Array(count) } satisfies Partial<Tensor>
  const [{ bytes, valid }, width] = [builder.elements, shape.at(-1)!]
  for (const { start, index } of innermost) {
    const at = index.reduce((offset, item, dim) => offset + item * strides[dim], 0)
    copy.bytes.set(bytes.subarray(start * size, (start + width) * size), at * size)
    if (valid) copy.valid.set(valid.subarray(start, start + width), at)
    else copy.valid.fill(1, at, at + width)
  }
  builder.addCopy(shape, { bytes: copy.bytes, valid: copy.valid.includes(0) ? copy.valid : null })
}

/** Whether the lists `first` to `end` are all valid and of one length. */
function areAlike({ lists, startOf }: Level, first: number, end: number, length: number): boolean {
  const { offsets, validity } = lists
  if (validity) for (let list = first; list < end; list++) if (!isValid(lists, list)) return false
  if (offsets) for (let list = first; list < end; list++) if (offsets[list + 1] - offsets[list] !== length) return false
  return startOf(end) - startOf(first) === (end - first) * length
}

/** The shape is the lengths of the lists, which must be those that `declared` fixes. */
export function decodeNested(declared: Declared, cells: ArrayData): Run[] {
  const sizes = declared.shape ?? declared.uniformShape!
  const levels: Level[] = []
  let elements = cells
  for (; levels.length < sizes.length; elements = elements.children[0]) {
    levels.push({ lists: elements, startOf: startsOf(elements) })
  }
  const [builder, shape] = [new RunBuilder(declared, elements), sizes.map(() => 0)]
  for (let row = 0; row < cells.length; row++) {
    if (!isValid(cells, row)) {
      builder.addNull()
      continue
    }
    let first = row
    let end = row + 1
    let regular = true
    for (let dim = 0; regular && dim < levels.length; dim++) {
      const { startOf } = levels[dim]
      // Below an empty list there is no list to measure.
      shape[dim] = first < end ? startOf(first + 1) - startOf(first) : (sizes[dim] ?? 0)
      regular = areAlike(levels[dim], first, end, shape[dim])
      first = startOf(first)
      end = startOf(end)
    }
    const problem = regular && sizesProblem(shape, sizes)
    if (problem) builder.addInvalid(problem)
    else if (regular) builder.add(shape, first)
    else addWithGaps(builder, declared, levels, row)
  }
  return builder.finish()
}

/** Flat and nested lists of numbers, also as the storage of an extension type that is not known. */
export function lists({ field }: Site): Decoder | null {
  const nested = nestedNumbers(field)
  if (!nested) return null
  const { dtype, sizes } = nested
  const plain = dtype === 'bfloat16' ? BFLOAT16 : sizes.length > 1 ? 'nested_list' : 'list'
  const encoding = extensionName(field) ?? plain
  const declared = declare({ encoding, dtype, ...declareSizes(sizes) })
  if (encoding === plain && dtype !== 'bfloat16') declared.keepsType = 'list'
  return { declared, decode: (cells) => decodeNested(declared, cells) }
}
