import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tensorOf } from '../../../test/scenes.ts'
import { planRecipe } from '../recipe/plan.ts'
import type { Recipe } from '../recipe/recipe.ts'
import type { Tensor } from '../tensor/tensor.ts'
import { numberWithin } from './exact.ts'
import { findNext, type Sought } from './find.ts'
import { summaryOf } from './statistics.ts'
import { valuesOf } from './values.ts'

function find(row: Tensor, recipe: Recipe, sought: Sought, after: number[] | null) {
  const values = valuesOf(row, planRecipe(row, recipe))
  const steps = findNext(values, summaryOf(values, NaN), sought, after)
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value
}

test('goes round the NaNs of a turned and flipped row in logical order', () => {
  const places = fc.uniqueArray(fc.nat(69 * 71 - 1), { minLength: 1, maxLength: 4 })
  const property = fc.property(places, (offsets) => {
    const values = new Float32Array(69 * 71)
    for (const offset of offsets) values[offset] = NaN
    const expected = offsets
      .map((at) => [70 - (at % 71), Math.floor(at / 71)])
      .sort((a, b) => a[0] - b[0] || a[1] - b[1])
    let after: number[] | null = null
    for (const index of [...expected, expected[0]]) {
      after = find(tensorOf(values, 'float32', [69, 71], { permutation: [1, 0] }), { flip: [0] }, 'nan', after)
      expect(after).toEqual(index)
    }
  })
  fc.assert(property, { numRuns: 20 })
})

test('tells apart the extremes of integers that are one double', () => {
  const row = tensorOf(
    BigInt64Array.from([1n, 0n, 2n, 1n], (step) => 2n ** 62n + step),
    'int64',
    [4],
  )
  expect([find(row, {}, 'min', null), find(row, {}, 'max', null), find(row, {}, 'nan', null)]).toEqual([[1], [2], null])
})

test.each([
  [0.5, [0, 1], '0.5'],
  [1.0000005, [0.999999, 1.000002], '1.0000005'],
  [1e9 + 0.25, [1e9, 1e9 + 1], '1.00000000025e9'],
  [1e-9, [0, 1e-8], '1e-9'],
  [1 + 2 ** -20, [1 + 2 ** -20, 1 + 2 ** -20], '1.000001'],
])('writes %s within %j as %s', (value, [low, high], text) => expect(numberWithin(value, [low, high])).toBe(text))
