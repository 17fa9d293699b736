import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readingsOf, sampleCycle, sampleSlot, skippedCount } from './map.ts'
import { identity } from '../tensor/permutation.ts'
import { elementOffset, extent, makeView, take, type View } from '../tensor/view.ts'

const dims = fc.array(fc.tuple(fc.integer({ min: 0, max: 4 }), fc.integer({ min: -9, max: 24 })), { maxLength: 4 })
const views = fc.tuple(dims, fc.array(fc.nat(3), { maxLength: 4 })).map(([pairs, picks]) => {
  const view = makeView(
    'uint8',
    pairs.map(([size]) => size),
    pairs.map(([, stride]) => stride),
    120,
  )
  return view.shape[0] > 0 && picks.length > 0
    ? take(
        view,
        0,
        picks.map((pick) => pick % view.shape[0]),
      )
    : view
})

const everyIndex = (view: View) =>
  view.shape.reduce<number[][]>((all, size) => all.flatMap((index) => identity(size).map((at) => [...index, at])), [[]])

test('agrees with reading every index of the view', () => {
  fc.assert(
    fc.property(views, (view) => {
      const times = new Uint16Array((extent(view)?.last ?? 0) + 3)
      for (const index of everyIndex(view)) times[elementOffset(view, index)]++
      const readings = identity(times.length).map(readingsOf(view))
      expect(readings.map((reading) => reading!.times)).toEqual(Array.from(times, (count) => Math.min(count, 2)))
      expect(readings.every((reading, at) => !reading!.index || elementOffset(view, reading!.index) === at)).toBe(true)

      const skipped = skippedCount(view, times.length)
      if (skipped !== null) expect(skipped).toBe(times.filter((count) => count === 0).length)
    }),
    { numRuns: 400 },
  )
})

test('finds an element among 268 million', () => {
  expect(readingsOf(makeView('uint8', [16384, 16384], [1, 16384]))(2 ** 28 - 2)).toEqual({
    times: 1,
    index: [16382, 16383],
  })
})

test('keeps each slot of interleaved channels to one channel, and inside the row', () => {
  for (const slot of identity(160)) {
    const elements = sampleSlot(slot, 160, 150_528, 3, 16)
    expect(new Set(elements.map((element) => element % 3))).toEqual(new Set([slot % 3]))
    expect(Math.max(...elements)).toBeLessThan(150_528)
  }
  expect(sampleSlot(4, 6, 6, 3, 2)).toEqual([4, 4])
})

test('gives every slot the true shares of a cycle that it cannot follow', () => {
  // 3 planes of 20 elements, 101 times.
  for (const slot of identity(160)) {
    const elements = sampleCycle(slot, 160, 6060, 60, 12)
    expect(elements.map((element) => Math.floor(element / 20) % 3).join('')).toBe('000011112222')
    expect(Math.max(...elements)).toBeLessThan(6060)
  }
})
