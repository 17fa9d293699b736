import { expect, test } from 'vitest'
import { planRecipe } from '../recipe/plan.ts'
import { elementOffset } from '../tensor/view.ts'
import { placementOf } from './placement.ts'

const row = { dtype: 'uint8', shape: [3, 2, 2], dimNames: null, permutation: null }
// torch.empty(5, 3, 2, 4).to(memory_format=torch.channels_last)[..., :2]
const crop = { shape: [5, 3, 2, 2], strides: [24, 1, 12, 3] }

test('a saved view places the edited row in its storage', () => {
  const { logical, elements, inFile, inRow } = placementOf(planRecipe(row, { flip: [0], to: [1, 2, 0] }), crop)
  expect([elements, elementOffset(logical, [0, 0, 0]), elementOffset(logical, [1, 1, 2])]).toEqual([18, 2, 15])
  expect([inFile(4), inFile(11), inRow(1), inRow(17), inRow(6)]).toEqual([1, 17, 4, 11, null])
})

test('a reshaped row is that of the contiguous copy', () =>
  expect(placementOf(planRecipe(row, { as: { sizes: [12] } }), crop).elements).toBe(12))
