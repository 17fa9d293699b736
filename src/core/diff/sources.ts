import { divisorsOf } from '../tensor/divisors.ts'
import { movesDims, permuted } from '../tensor/permutation.ts'
import { elementCount, type Layout, sameItems } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'

/** A way to read a row of A with as many dimensions as B has. */
export interface Source {
  shape: number[]
  strides: number[]
  /** Whether it takes `--as`. If not, it is the row's logical view, perhaps with a grey picture's one channel. */
  isReshaped: boolean
}

/** Of the shapes from which B could be cropped, only those that lose the least are tried. */
const MOST_SHAPES = 48
const MOST_VISITS = 2 ** 16

const reshaped = (shape: number[]): Source => ({ shape, strides: rowMajorStrides(shape), isReshaped: true })

export function ownSources(a: Layout, rank: number): Source[] {
  const { shape, permutation, impliedNames, dimNames } = a
  const strides = permuted(rowMajorStrides(shape), permutation)
  if (rank === shape.length) return [{ shape: permuted(shape, permutation), strides, isReshaped: false }]
  if (rank !== shape.length + 1) return []
  const isGrey = impliedNames !== undefined && !dimNames && !impliedNames.includes('C')
  return [{ ...reshaped([...shape, 1]), isReshaped: !isGrey }]
}

/** The other shapes that use all of A's elements and hold B's, in some order of dimensions. */
export function reshapedSources(a: Layout, target: number[]): Source[] {
  const count = elementCount(a.shape)
  if (count === 0 || count < elementCount(target)) return []
  const divisors = divisorsOf(count)
  const found = new Map<string, { shape: number[]; loss: number }>()
  let visits = 0
  const visit = (shape: number[], rest: number, needed: number[], loss: number): void => {
    if (needed.length === 0) {
      if (rest === 1 && loss < (found.get(shape.join())?.loss ?? Infinity)) found.set(shape.join(), { shape, loss })
      return
    }
    for (const least of new Set(needed)) {
      const others = needed.toSpliced(needed.indexOf(least), 1)
      const most = rest / elementCount(others)
      for (const size of others.length === 0 ? [rest] : divisors) {
        if (size > most || ++visits > MOST_VISITS) break
        if (size >= least && rest % size === 0)
          visit([...shape, size], rest / size, others, loss + Math.log(size / least) ** 2)
      }
    }
  }
  visit([], count, target, 0)
  return [...found.values()]
    .filter(({ shape }) => movesDims(a.permutation) || !sameItems(shape, a.shape))
    .sort((one, other) => one.loss - other.loss)
    .slice(0, MOST_SHAPES)
    .map(({ shape }) => reshaped(shape))
}
