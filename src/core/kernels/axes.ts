import { itemSize } from '../tensor/dtype.ts'
import type { View } from '../tensor/view.ts'

/** One loop of a copy, with its strides through the source and the target in bytes. */
export interface Axis {
  size: number
  from: number
  to: number
  /** Source indices, where the axis does not visit 0, 1, 2… */
  picks: number[] | null
}

export function sourceStep(axis: Axis, index: number): number {
  return (axis.picks ? axis.picks[index] : index) * axis.from
}

/** The fewest loops that copy a view in row-major order, and the source byte at which they start. */
export function axesOf(view: View): { axes: Axis[]; start: number } {
  const size = itemSize(view.dtype)
  const axes: Axis[] = []
  let [start, to] = [view.offset * size, size]
  for (let dim = view.shape.length - 1; dim >= 0; dim--) {
    const axis = { size: view.shape[dim], from: view.strides[dim] * size, to, picks: view.picks[dim] }
    const inner: Axis | undefined = axes[0]
    if (axis.size === 1) start += sourceStep(axis, 0)
    else if (inner && !inner.picks && !axis.picks && axis.from === inner.from * inner.size) inner.size *= axis.size
    else axes.unshift(axis)
    to *= axis.size
  }
  return { axes, start }
}

/** Calls `visit` with the source and target offsets of every index, in row-major order. */
export function walk(axes: Axis[], from: number, to: number, visit: (from: number, to: number) => void, dim = 0): void {
  if (dim === axes.length) return visit(from, to)
  const axis = axes[dim]
  for (let index = 0; index < axis.size; index++) {
    walk(axes, from + sourceStep(axis, index), to + index * axis.to, visit, dim + 1)
  }
}

export function stepCount(axes: Axis[]): number {
  return axes.reduce((count, axis) => count * axis.size, 1)
}
