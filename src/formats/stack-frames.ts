import { itemSize } from '../core/tensor/dtype.ts'
import { LIMITS } from '../core/limits.ts'
import {
  byteLengthOf,
  elementCount,
  type Layout,
  type Run,
  sameItems,
  tensorAt,
  type Tensor,
  type TensorRun,
} from '../core/tensor/tensor.ts'
import { formatShape } from '../core/text/format.ts'

type FrameType = Omit<Layout, 'shape'> & { shape: number[] | null; uniformShape?: (number | null)[] | null }

type Labels = Pick<Layout, 'dimNames' | 'permutation' | 'impliedNames'>

export function framed({ dimNames, permutation, impliedNames }: Labels): Labels {
  const name = ['T', 'frame', 'clip'].find((free) => !dimNames?.includes(free)) ?? `list${dimNames?.length}`
  return {
    dimNames: dimNames && [name, ...dimNames],
    permutation: permutation && [0, ...permutation.map((dim) => dim + 1)],
    ...(impliedNames && { impliedNames: [impliedNames.includes('T') ? 'clip' : 'T', ...impliedNames] }),
  }
}

/** Copies row-major items of `size` bytes into the corner of a larger shape. */
function place(source: Uint8Array, shape: number[], target: Uint8Array, within: number[], size: number): void {
  if (sameItems(shape.slice(1), within.slice(1))) return target.set(source)
  const [inner, innerWithin] = [shape.slice(1), within.slice(1)]
  const [from, to] = [elementCount(inner) * size, elementCount(innerWithin) * size]
  for (let index = 0; index < shape[0] && from > 0; index++) {
    place(source.subarray(index * from, (index + 1) * from), inner, target.subarray(index * to), innerWithin, size)
  }
}

function invalid(error: string): Run {
  return { kind: 'invalid', count: 1, error }
}

/** One row from its frames. `item` gives the layout where every frame is null. */
export function stack(frames: Run[], item: FrameType): Run {
  const present: { run: TensorRun; at: number }[] = []
  let count = 0
  for (const run of frames) {
    if (run.kind === 'invalid') return invalid(`Frame ${count}: ${run.error}`)
    if (run.kind === 'tensors') present.push({ run, at: count })
    count += run.count
  }
  const first = present[0]?.run
  if (first?.count === count && !first.padded)
    return { ...first, ...framed(first), shape: [count, ...first.shape], count: 1 }

  const { dtype, permutation } = first ?? item
  const alike = ({ run }: { run: Tensor }): boolean =>
    run.dtype === dtype && run.shape.length === first.shape.length && sameItems(run.permutation, permutation)
  if (!present.every(alike))
    return invalid('The frames differ in element type, rank or order, so they have no one shape')
  const frameShape = first
    ? first.shape.map((_, dim) => present.reduce((size, { run }) => Math.max(size, run.shape[dim]), 0))
    : (item.shape ?? item.uniformShape ?? [0, 0]).map((size) => size ?? 0)
  const shape = [count, ...frameShape]
  if (byteLengthOf({ dtype, shape }) > LIMITS.tensorBytes)
    return invalid(`Frames of shape ${formatShape(shape)} are above the size limit`)

  const [size, slots] = [itemSize(dtype), elementCount(frameShape)]
  const [bytes, valid] = [new Uint8Array(count * slots * size), new Uint8Array(count * slots)]
  for (const { run, at } of present) {
    for (let index = 0; index < run.count; index++) {
      const [frame, start] = [tensorAt(run, index), (at + index) * slots]
      const frameValid = frame.valid ?? new Uint8Array(elementCount(frame.shape)).fill(1)
      place(frame.bytes, frame.shape, bytes.subarray(start * size), frameShape, size)
      place(frameValid, frame.shape, valid.subarray(start), frameShape, 1)
    }
  }
  const padded = present.some(({ run }) => run.padded || !sameItems(run.shape, frameShape))
  const layout = { dtype, shape, ...framed(first ?? item) }
  return {
    kind: 'tensors',
    count: 1,
    ...layout,
    bytes,
    valid: valid.includes(0) ? valid : null,
    ...(padded && { padded: frames }),
  }
}
