import fc from 'fast-check'
import { expect, test } from 'vitest'
import { rowList } from '../../dataset/selection.ts'
import { without } from './kept-rows.ts'
import { Lanes } from './lerobot/lanes.ts'
import { gapsOf, renumbered } from './renumber.ts'

const numbers = fc.uniqueArray(fc.nat(40)).map((list) => list.toSorted((a, b) => a - b))

test('leaving rows out is filtering a list', () => {
  fc.assert(
    fc.property(numbers, fc.array(fc.nat(40)), (rows, gone) => {
      const kept = without(rowList(rows), gone)
      expect(Array.from({ length: kept.count }, (_, at) => kept.at(at))).toEqual(
        rows.filter((row) => !gone.includes(row)),
      )
    }),
  )
})

test('a number falls by as many as are gone below it', () => {
  fc.assert(
    fc.property(numbers, fc.nat(42), (gone, number) => {
      expect(renumbered(number, gapsOf(gone))).toBe(number - gone.filter((other) => other < number).length)
    }),
  )
})

test('quantiles of more values than are kept stay close', () => {
  const lanes = new Lanes(2, true)
  const count = 2 ** 21 + 1001
  lanes.add(Float64Array.from({ length: 2 * count }, (_, at) => (at % 2 ? -1 : 1) * (at >> 1)))
  const [up, down] = lanes.figure('q10')!
  expect(Math.abs(up - 0.1 * (count - 1))).toBeLessThan(3)
  expect(Math.abs(down + 0.9 * (count - 1))).toBeLessThan(3)
})
