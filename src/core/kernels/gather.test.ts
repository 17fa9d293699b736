import fc from 'fast-check'
import { expect, test } from 'vitest'
import { itemSize } from '../tensor/dtype.ts'
import { elementCount } from '../tensor/tensor.ts'
import { Scratch } from '../buffers/scratch.ts'
import { batched, extent, flip, makeView, slice, take, transpose } from '../tensor/view.ts'
import { gather } from './gather.ts'
import { referenceGather } from './reference.ts'

const DTYPES = ['uint8', 'uint16', 'float32', 'float64']
const noise = new Uint8Array(2 ** 24).map((_, at) => Math.imul(at ^ (at >>> 7), 0x9e3779b1) >>> 24)

const scratch = new Scratch(2 ** 25)

/** Gives the gather exactly the bytes that the view reaches, at an odd address: in ordinary memory, and in its own. */
function expectReference(view) {
  const { first, last } = extent(view) ?? { first: view.offset, last: view.offset }
  const bytes = noise.subarray(1, 1 + (last - first + 1) * itemSize(view.dtype))
  const placed = { ...view, offset: view.offset - first }
  const expected = referenceGather(bytes, placed)
  expect(Buffer.compare(gather(bytes, placed), expected)).toBe(0)

  const allocate = scratch.renew()
  const source = allocate(1 + bytes.length).subarray(1)
  source.set(bytes)
  expect(Buffer.compare(gather(source, placed, allocate), expected)).toBe(0)
  expect(Buffer.compare(source, bytes)).toBe(0)
}

const edits = fc.oneof(
  fc.constant((view) => view),
  fc.constant(flip),
  fc
    .integer({ min: 2, max: 40 })
    .map((step) => (view, dim) => slice(view, dim, 0, step, Math.ceil(view.shape[dim] / step))),
  fc.array(fc.nat(), { minLength: 1, maxLength: 6 }).map(
    (picks) => (view, dim) =>
      take(
        view,
        dim,
        picks.map((pick) => pick % view.shape[dim]),
      ),
  ),
)

function recipes(sizes, most) {
  const dims = fc.array(fc.record({ size: sizes, edit: edits, place: fc.nat(9) }), { minLength: 1, maxLength: 5 })
  return fc
    .tuple(
      fc.constantFrom(...DTYPES),
      dims.filter((all) => elementCount(all.map(({ size }) => size)) <= most),
    )
    .map(([dtype, all]) => {
      const whole = makeView(
        dtype,
        all.map(({ size }) => size),
      )
      const order = [...all.keys()].sort((a, b) => all[a].place - all[b].place)
      return transpose(
        all.reduce((view, { edit }, dim) => edit(view, dim), whole),
        order,
      )
    })
}

test('small transposed, flipped, sliced and picked views match the reference', () => {
  const sizes = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 5, max: 40 }))
  fc.assert(fc.property(recipes(sizes, 20_000), expectReference), { numRuns: 1500 })
})

test('views of many tiles match the reference', () => {
  const sizes = fc.constantFrom(2, 3, 4, 9, 28, 224, 513, 1024, 70_001)
  const large = recipes(sizes, 2 ** 21).filter((view) => extent(view).last - extent(view).first > 2 ** 17)
  fc.assert(fc.property(large, expectReference), { numRuns: 40 })
})

test('any strides, with zero, negative and overlapping ones, match the reference', () => {
  const strides = fc.oneof(fc.integer({ min: -4, max: 4 }), fc.integer({ min: -2000, max: 2000 }))
  const dims = fc.array(fc.tuple(fc.nat(20), strides), { maxLength: 3 })
  fc.assert(
    fc.property(fc.constantFrom(...DTYPES), dims, (dtype, all) =>
      expectReference(
        makeView(
          dtype,
          all.map(([size]) => size),
          all.map(([, stride]) => stride),
        ),
      ),
    ),
    { numRuns: 1500 },
  )
})

test.each(DTYPES)('batches of %s pictures change between HWC and CHW', (dtype) => {
  for (const channels of [2, 3, 4, 5, 16]) {
    const stride = 61 * 67 * channels
    expectReference(batched(transpose(makeView(dtype, [61, 67, channels]), [2, 0, 1]), 15, stride))
    expectReference(batched(transpose(makeView(dtype, [channels, 61, 67]), [1, 2, 0]), 15, stride))
  }
})

test('shares the source where nothing moves, and otherwise fills the buffer it is given', () => {
  const [bytes, into] = [Uint8Array.of(1, 2, 3, 4, 5, 6), new Uint8Array(8)]
  expect(gather(bytes, makeView('uint8', [2, 3]), (length) => into.subarray(0, length)).buffer).toBe(bytes.buffer)
  expect([...gather(bytes, makeView('uint8', [3, 2], [1, 3]), (length) => into.subarray(0, length))]).toEqual([
    1, 4, 2, 5, 3, 6,
  ])
  expect([...into]).toEqual([1, 4, 2, 5, 3, 6, 0, 0])
})
