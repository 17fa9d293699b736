import fc from 'fast-check'
import { expect, test } from 'vitest'
import { photo, tensorOf } from '../../../test/scenes.ts'
import { applyPlan } from '../recipe/apply.ts'
import { formOf, recipeOf } from '../recipe/form.ts'
import { planRecipe } from '../recipe/plan.ts'
import { denormalising, IMAGENET, normalising, TO_BYTES, TO_UNIT } from '../recipe/scalings.ts'
import { scaleFurther } from '../recipe/value-edits.ts'
import { tensorAt } from '../tensor/tensor.ts'
import { bakeChannelOrder, bakeNormalisation } from './bake.ts'
import { DEFAULT_LOOK } from './look.ts'
import { renderPicture } from './picture.ts'

const picture = (names: string, channels: number) => {
  const shape = names.split('').map((name) => ({ H: 6, W: 7, C: channels })[name]!)
  return tensorOf(
    Float32Array.from(photo(1, names, shape), (value) => value / 64 - 2),
    'float32',
    shape,
    { dimNames: names.split('') },
  )
}

function drawn(stored, { rules = [], recipe }, look) {
  const through = (tensor, rule) =>
    tensorAt(applyPlan({ ...tensor, kind: 'tensors', count: 1 }, planRecipe(tensor, rule.recipe), 'physical'), 0)
  const tensor = rules.reduce(through, stored)
  return renderPicture(tensor, planRecipe(tensor, recipe), look, 'picture').rgba
}

test('a display setting that joins the recipe leaves the picture as it is', () => {
  const cases = fc.record({
    names: fc.constantFrom('HWC', 'CHW'),
    channels: fc.constantFrom(3, 4),
    more: fc.constantFrom({}, { flip: ['C', 'W'] }, { to: ['W', 'C', 'H'] }, { round: true }),
    isScaled: fc.boolean(),
    range: fc.constantFrom('imagenet', 'clip', 'typed'),
    bakes: fc.shuffledSubarray([bakeChannelOrder, bakeNormalisation], { minLength: 1 }),
  })
  fc.assert(
    fc.property(cases, ({ names, channels, more, isScaled, range, bakes }) => {
      const tensor = picture(names, channels)
      let edit = { recipe: { ...more, ...(isScaled && { scale: [1, 0.5, 0.25, 1].slice(0, channels) }) } }
      let look = { ...DEFAULT_LOOK, mode: 'bgr', range, mean: [0.2, 0.5, 0.6], deviation: [0.3], markClipped: false }
      const before = drawn(tensor, edit, look)
      for (const bake of bakes) {
        const layout = (edit.rules ?? []).reduce((row, rule) => planRecipe(row, rule.recipe).output, tensor)
        const baked = bake(layout, false, edit, look)
        edit = baked.edit
        look = { ...look, ...baked.look }
      }
      expect([look.mode === 'rgb', look.range === 'fixed']).toEqual([
        bakes.includes(bakeChannelOrder),
        bakes.includes(bakeNormalisation),
      ])
      const after = drawn(tensor, edit, look)
      expect(Math.max(...Array.from(before, (level, at) => Math.abs(level - after[at])))).toBeLessThanOrEqual(1)
    }),
    { numRuns: 200 },
  )
})

test('scalings that undo each other leave no recipe', () => {
  const form = formOf({ dtype: 'uint8', shape: [6, 7, 3], dimNames: null, permutation: null }, {})
  const there = scaleFurther(form, TO_UNIT, normalising(IMAGENET))
  expect(recipeOf(there).shift![0]).toBeCloseTo(-2.1179, 4)
  expect(recipeOf(scaleFurther(there, denormalising(IMAGENET), TO_BYTES))).toEqual({})
})
