import { Float16Array } from '@petamoriken/float16'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { random, tensorOf } from '../../../test/scenes.ts'
import type { TensorRun } from '../tensor/tensor.ts'
import { aligned, mergeHistograms, sampleHistograms } from './histogram.ts'
import { measureRun } from './measure.ts'
import { figuresOf, mergeMoments } from './moments.ts'
import { emptyFigures } from './row-figures.ts'

const ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float16: Float16Array,
  float32: Float32Array,
  float64: Float64Array,
}

const runOf = (values, dtype, shape: number[], count = 1, more = {}): TensorRun => ({
  ...tensorOf(values, dtype, shape, more),
  kind: 'tensors',
  count,
})

/** By the definitions, in two passes. */
function expected(all: number[]) {
  const values = all.filter(Number.isFinite)
  if (values.length === 0) return { min: NaN, max: NaN, mean: NaN, std: NaN }
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length
  const std = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length)
  const [min, max] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)))
  return { min, max, mean: expect.closeTo(mean, 8), std: expect.closeTo(std, 8) }
}

test('rows and channels of any dtype and layout get the figures of their finite values', () => {
  const shapes = fc.oneof(
    fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 3 }),
    fc.constantFrom([80, 75, 3], [3, 80, 75], [2, 17000], [3401, 5]),
  )
  const dtypes = fc.constantFrom(...Object.keys(ARRAYS))
  fc.assert(
    fc.property(
      dtypes,
      shapes,
      fc.nat(2),
      fc.integer({ min: 1, max: 3 }),
      fc.nat(),
      (dtype, shape, pick, count, seed) => {
        const next = random(seed)
        const length = shape.reduce((a, b) => a * b)
        const dim = shape[pick] <= 9 ? pick : null
        const values = new ARRAYS[dtype](count * length).map(() => (next() - (dtype.startsWith('u') ? 0 : 0.5)) * 250)
        if (dtype.startsWith('float'))
          for (const odd of [NaN, Infinity].slice(seed % 3)) values[Math.floor(next() * values.length)] = odd
        const all = Array.from(values as Float32Array)
        const figures = emptyFigures(count)
        const { channels, nonFinite } = measureRun(runOf(values, dtype, shape, count), dim, figures)

        const inner = dim === null ? 1 : shape.slice(dim + 1).reduce((a, b) => a * b, 1)
        const inChannel = (channel) => all.filter((_, at) => Math.floor(at / inner) % channels.length === channel)
        expect(channels.length).toBe(dim === null ? 1 : shape[dim])
        expect(channels.map(figuresOf)).toEqual(channels.map((_, channel) => expected(inChannel(channel))))
        for (let row = 0; row < count; row++) {
          const own = all.slice(row * length, (row + 1) * length)
          const { min, max, mean, std, nan } = figures
          expect({ min: min[row], max: max[row], mean: mean[row], std: std[row] }).toEqual(expected(own))
          expect([nan[row], nonFinite.includes(row)]).toEqual([
            own.filter(Number.isNaN).length,
            !own.every(Number.isFinite),
          ])
        }
      },
    ),
    { numRuns: 60 },
  )
})

test('the deviation keeps its digits far from zero, through any number of merges', () => {
  const next = random(1)
  const steps = Array.from({ length: 3000 }, () => Math.floor(next() * 8) / 4)
  const parts = steps.map(
    (step) => measureRun(runOf(Float64Array.of(1e15 + step), 'float64', [1]), null, null).channels[0],
  )
  expect(figuresOf(parts.reduce(mergeMoments)).std).toEqual(expected(steps).std)
})

test('null elements are neither values nor NaN', () => {
  const run = runOf(Uint8Array.of(2, 200, 4, 6), 'uint8', [4], 1, { valid: Uint8Array.of(1, 0, 1, 1) })
  const figures = emptyFigures(1)
  expect(measureRun(run, null, figures)).toMatchObject({ nulls: 1, nonFinite: [] })
  expect([figures.mean[0], figures.max[0], figures.nan[0]]).toEqual([4, 6, 0])
})

test.each([5, 40, 20_000])('a row of %i values has its hash wherever it lies, and loses it by any change', (length) => {
  const row = Float32Array.from({ length }, random(2))
  const negated = (...places: number[]) => [...row].map((value, at) => (places.includes(at) ? -value : value))
  const rows = [[...row], negated(0), negated(length - 1), negated(1, 3), negated(1, 9, length - 1), [...row]]
  const figures = emptyFigures(rows.length)
  measureRun(runOf(Float32Array.from(rows.flat()), 'float32', [length], rows.length), null, figures)
  const hashes = [...new BigUint64Array(figures.hash.buffer)]
  expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 1, 2, 3, 4, 0])
})

test('histograms of any ranges come to the same bins, with each value in its own', () => {
  const lists = fc.array(
    fc.double({ noNaN: true, min: -1e9, max: 1e9 }).map((value) => Math.round(value * 1e6) / 1e6),
    { minLength: 1 },
  )
  fc.assert(
    fc.property(lists, lists, (a, b) => {
      const own = [a, b].map(
        (list) => sampleHistograms([runOf(Float64Array.from(list), 'float64', [1, list.length])], 1)[0],
      )
      const { width, first, counts } = mergeHistograms(own[0], own[1])
      const inBin = (bin) => [...a, ...b].filter((value) => Math.floor(value / width) === first + bin).length
      expect(counts).toEqual(counts.map((_, bin) => inBin(bin)))
      expect([counts.length <= 256, counts.reduce((x, y) => x + y)]).toEqual([true, a.length + b.length])
      expect(aligned(own).map((one) => [one.width, one.first])).toEqual([
        [width, first],
        [width, first],
      ])
    }),
  )
})
