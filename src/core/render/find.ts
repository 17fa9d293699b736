import { exactReader } from '../tensor/dtype.ts'
import { elementCount } from '../tensor/tensor.ts'
import { elementOffset, rowMajorStrides, stepAlong } from '../tensor/view.ts'
import { markOf } from './colours.ts'
import type { Summary } from './statistics.ts'
import type { Values } from './values.ts'

/** The figures of a summary that lead to an element. */
export type Sought = 'min' | 'max' | 'nan' | 'infinite' | 'nulls'

type Matches = (value: number, offset: number) => boolean

const PIECE = 4096
const PAUSE_EVERY = 64 * PIECE

/**
 * The logical index of the next such element in row-major order, going round from `after`; null if there is none.
 * Pauses now and then, as `summarise` does.
 */
export function* findNext(
  values: Values,
  summary: Summary,
  sought: Sought,
  after: number[] | null,
): Generator<void, number[] | null> {
  if (sought === 'min' || sought === 'max') {
    const isExtreme = yield* extremeTest(values, summary[sought], sought)
    return yield* search(values, after, isExtreme)
  }
  const marks = { nan: ['nan'], infinite: ['infinity', 'minusInfinity'], nulls: ['null'] }[sought]
  const { valid } = values
  return yield* search(
    values,
    after,
    (value, at) => !Number.isFinite(value) && marks.includes(markOf(value, valid?.[at])),
  )
}

/** Many large 64-bit integers are read as the same double, so their exact values decide among those. */
function* extremeTest(values: Values, extreme: number, which: 'min' | 'max'): Generator<void, Matches> {
  const { dtype } = values.view
  if (!dtype.endsWith('int64') || Number.isSafeInteger(extreme)) return (value) => value === extreme
  const exact = exactReader(dtype, values.bytes)
  let best: number | bigint | undefined
  yield* search(values, null, (value, at) => {
    if (value === extreme && (best === undefined || (which === 'min' ? exact(at) < best : exact(at) > best)))
      best = exact(at)
    return false
  })
  return (value, at) => value === extreme && exact(at) === best
}

function* search({ view, read }: Values, after: number[] | null, matches: Matches): Generator<void, number[] | null> {
  const { shape } = view
  const total = elementCount(shape)
  const strides = rowMajorStrides(shape)
  const indexAt = (position: number): number[] =>
    strides.map((stride, dim) => Math.floor(position / stride) % shape[dim])
  const start = after ? after.reduce((position, at, dim) => position + at * strides[dim], 1) : 0
  const index = indexAt(start)
  const line = new Float64Array(PIECE)
  const buffer = new Int32Array(PIECE)
  let offset = elementOffset(view, index)

  for (let done = 0; done < total; done += PIECE) {
    const offsets = buffer.subarray(0, Math.min(PIECE, total - done))
    for (let i = 0; i < offsets.length; i++) {
      offsets[i] = offset
      for (let dim = shape.length - 1; dim >= 0; dim--) {
        const next = index[dim] + 1 < shape[dim] ? index[dim] + 1 : 0
        offset += stepAlong(view, dim, next) - stepAlong(view, dim, index[dim])
        index[dim] = next
        if (next > 0) break
      }
    }
    read(0, offsets, line)
    for (let i = 0; i < offsets.length; i++) if (matches(line[i], offsets[i])) return indexAt(start + done + i)
    if (done % PAUSE_EVERY === 0) yield
  }
  return null
}
