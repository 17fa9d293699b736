import { type DType, itemSize } from './dtype.ts'

/** How one row is stored. `shape` and `dimNames` are physical. */
export interface Layout {
  dtype: DType
  shape: number[]
  dimNames: string[] | null
  /** Logical dimension `i` is physical dimension `permutation[i]`. */
  permutation: number[] | null
  /** Where the file gives no names, those that the dimensions answer to all the same, as a decoded picture's do. */
  impliedNames?: string[]
  /** What a picture's values mean, where they are not grey or RGB. */
  colours?: Colours
}

export interface Tensor extends Layout {
  /** Row-major and little-endian; a bool is one byte. Shared with caches, so never written to. */
  bytes: Uint8Array
  /** One byte an element, 0 where the element is null; null where none is. */
  valid: Uint8Array | null
  /** Where frames of unequal shapes were padded with null elements to be shown: the frames as they really are. */
  padded?: Run[]
}

/** A palette has three bytes for each colour, and opacities for the first of them. */
export type Colours = 'cmyk' | 'bgr' | { palette: Uint8Array; opacities?: Uint8Array }

/** Consecutive rows with one layout, back to back, so that small rows cost no object or call each. */
export interface TensorRun extends Tensor {
  kind: 'tensors'
  count: number
}

export type Run = TensorRun | { kind: 'null'; count: number } | { kind: 'invalid'; count: 1; error: string }

export function elementCount(shape: readonly number[]): number {
  return shape.includes(0) ? 0 : shape.reduce((count, size) => count * size, 1)
}

export function byteLengthOf({ dtype, shape }: Pick<Layout, 'dtype' | 'shape'>): number {
  return elementCount(shape) * itemSize(dtype)
}

/** Only the layout, of something that has more. A palette is left out: it matters only to a picture file. */
export function layoutOf({ dtype, shape, dimNames, permutation, impliedNames, colours }: Layout): Layout {
  return {
    dtype,
    shape,
    dimNames,
    permutation,
    ...(impliedNames && { impliedNames }),
    ...(typeof colours === 'string' && { colours }),
  }
}

/** Rows `start` to `end` of a run, in the same memory. */
export function sliceRun(run: TensorRun, start: number, end: number): TensorRun {
  const elements = elementCount(run.shape)
  const size = byteLengthOf(run)
  const bytes = run.bytes.subarray(start * size, end * size)
  const valid = run.valid?.subarray(start * elements, end * elements)
  return { ...run, count: end - start, bytes, valid: valid?.includes(0) ? valid : null }
}

export function tensorAt(run: TensorRun, index: number): Tensor {
  const [elements, size] = [elementCount(run.shape), byteLengthOf(run)]
  const bytes = run.bytes.subarray(index * size, (index + 1) * size)
  const valid = run.valid?.subarray(index * elements, (index + 1) * elements)
  return {
    ...layoutOf(run),
    bytes,
    valid: valid?.includes(0) ? valid : null,
    ...(run.padded && { padded: run.padded }),
    ...(run.colours && { colours: run.colours }),
  }
}

export function sameItems<T>(a: readonly T[] | null, b: readonly T[] | null): boolean {
  return a === b || (!!a && !!b && a.length === b.length && a.every((item, index) => item === b[index]))
}
