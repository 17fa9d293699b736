import { createHash } from 'node:crypto'
import { describe, expect, test } from 'vitest'
import { readJsonLines } from '../../../test/jsonl.ts'
import { fixture } from '../../../test/paths.ts'
import type { Layout } from '../tensor/tensor.ts'
import { applyPlan, applyRecipe } from './apply.ts'
import { recipeFromEntries, recipeToEntries } from './flags.ts'
import { planRecipe } from './plan.ts'

const recipeOf = (flags: string) =>
  recipeFromEntries([...flags.matchAll(/--([a-z-]+)(?:[ =](?!--)(\S+))?/g)].map(([, name, text]) => [name, text ?? '']))
const digest = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex').slice(0, 16)

test('random recipes equal numpy’s results, and survive being written as flags', () => {
  for (const { flags, source, rows, bytes, result, physical, logical } of readJsonLines(fixture('recipes.jsonl'))) {
    const recipe = recipeOf(flags.join(' '))
    const plan = planRecipe(source, recipe)
    const run = { ...source, kind: 'tensors', count: rows, bytes: Buffer.from(bytes, 'base64'), valid: null }
    expect({
      flags,
      result: plan.output,
      physical: digest(applyPlan(run, plan, 'physical').bytes),
      logical: digest(applyPlan(run, plan, 'logical').bytes),
    }).toEqual({ flags, result, physical, logical })
    expect(recipeFromEntries(recipeToEntries(recipe))).toEqual(recipe)
  }
})

const chw: Layout = { dtype: 'uint8', shape: [3, 5, 7], dimNames: ['C', 'H', 'W'], permutation: null }
const unnamed = { ...chw, dimNames: null }
const shapeAfter = (layout: Layout, flags: string) => planRecipe(layout, recipeOf(flags)).output.shape

describe('names', () => {
  test('take their sizes by name, else by position', () => {
    expect(shapeAfter(chw, '--as HWC')).toEqual([5, 7, 3])
    expect(shapeAfter(unnamed, '--as HWC')).toEqual([3, 5, 7])
    expect(shapeAfter({ ...chw, dimNames: ['channel', 'height', 'width'] }, '--as HWC')).toEqual([5, 7, 3])
  })

  test('can take the size of another dimension', () => {
    expect(planRecipe(chw, recipeOf('--as C=C,H=W,W=H')).output).toMatchObject({
      shape: [3, 7, 5],
      dimNames: ['C', 'H', 'W'],
    })
    expect(shapeAfter(unnamed, '--as H=d1,W=d2,C=d0')).toEqual([5, 7, 3])
    expect(() => shapeAfter(chw, '--as H=W,W=W,C=C')).toThrow('name each of C, H, W once')
  })

  test('N is the rows unless a row has its own', () => {
    expect(shapeAfter(chw, '--to NHWC')).toEqual([5, 7, 3])
    expect(shapeAfter(chw, '--to BHWC')).toEqual([5, 7, 3])
    expect(shapeAfter(unnamed, '--as NCHW --to nhwc')).toEqual([5, 7, 3])
    expect(shapeAfter({ ...chw, shape: [2, 3, 5, 7], dimNames: ['N', 'C', 'H', 'W'] }, '--to NHWC')).toEqual([
      2, 5, 7, 3,
    ])
  })

  test('a letter finds the long spelling', () => {
    const { output } = planRecipe({ ...chw, dimNames: ['channel', 'height', 'width'] }, recipeOf('--to HWC'))
    expect(output.dimNames).toEqual(['height', 'width', 'channel'])
  })
})

test('with strides or an offset, -1 takes as much as fits', () => {
  expect(shapeAfter(chw, '--as=-1,8 --strides 10,1')).toEqual([10, 8])
  expect(shapeAfter(chw, '--as=-1,10 --offset 16')).toEqual([8, 10])
  expect(shapeAfter(chw, '--as=-1,5 --strides=-10,1 --offset 100')).toEqual([11, 5])
})

test.each([
  ['--as 10,11', /needs 110 elements, but the row has 105/],
  ['--as 10,10 --strides 11,1', /needs 109 elements, but the row has 105/],
  ['--as 10 --strides=-1', /before the row/],
  ['--as=-1,4', /do not divide by 4/],
  ['--as=-1,-1', /Only one/],
  ['--as HW', /names 2 dimensions, but the row has 3/],
  ['--as H=5,H=21', /Two dimensions/],
  ['--as 105 --strides 1,1', /2 strides/],
  ['--as 99999,99999 --strides 0,0', /above the limit/],
  ['--offset 3', /need --as/],
  ['--as-dtype float32', /not a whole number/],
  ['--permutation 0,0,1', /permutation/],
  ['--take C=3', /outside/],
  ['--take C=::0', /step/],
  ['--flip Z', /they are C, H, W/],
  ['--to C,C,H', /once/],
  ['--as 3,5,7 --to HWC', /--as/],
  ['--keep-logical', /needs --to/],
])('%s is refused with its cause', (flags, message) => {
  expect(() => planRecipe(chw, recipeOf(flags))).toThrow(message)
})

test('null elements move with their values, and spread to a wider type', () => {
  const tensor = { ...unnamed, shape: [2, 2], bytes: new Uint8Array([1, 2, 3, 4]), valid: new Uint8Array([1, 0, 1, 1]) }
  expect([...applyRecipe(tensor, recipeOf('--to 1,0'), 'physical').valid!]).toEqual([1, 1, 0, 1])
  expect([...applyRecipe(tensor, recipeOf('--as-dtype uint16'), 'physical').valid!]).toEqual([0, 1])
})
