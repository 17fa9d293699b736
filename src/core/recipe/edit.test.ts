import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { identity } from '../tensor/permutation.ts'
import type { Layout } from '../tensor/tensor.ts'
import * as edit from './edit.ts'
import { recipeFromEntries, recipeToFlags } from './flags.ts'
import { type Form, formOf, recipeOf } from './form.ts'
import { planRecipe } from './plan.ts'
import { followerOf, reinterpretAs, reorderTo } from './presets.ts'
import { needsUnit, readShape } from './printed-shape.ts'

const layoutOf = (shape: number[], names: string | null = null, permutation: number[] | null = null): Layout => ({
  dtype: 'uint8',
  shape,
  dimNames: names?.split(' ') ?? null,
  permutation,
})
const open = (layout: Layout, query = '') => formOf(layout, recipeFromEntries(new URLSearchParams(query)))
const flags = (form: Form) => recipeToFlags(recipeOf(form)).join(' ')
const hwc = layoutOf([20, 30, 3], 'H W C')

describe('one-click orders', () => {
  test.each([
    [layoutOf([3, 20, 30], 'C H W'), '--as HWC', '--to HWC'],
    [layoutOf([3, 20, 30], 'band y x'), '--as y,x,band', '--to y,x,band'],
    [layoutOf([3, 20, 30], 'p q r'), '--as q,r,p', '--to q,r,p'],
    [layoutOf([3, 20, 30]), '--as H=20,W=30,C=3', '--to 1,2,0'],
    [layoutOf([20, 30, 3]), '--as HWC', ''],
    [hwc, '', ''],
    [layoutOf([20, 30, 3], null, [2, 0, 1]), '--as HWC --permutation 2,0,1', '--to 1,2,0'],
    [layoutOf([3, 20, 30], null, [1, 2, 0]), '--as H=20,W=30,C=3', '--to 0,1,2'],
    [layoutOf([64, 14, 14]), '--as H=14,W=14,C=64', '--to 1,2,0'],
    [layoutOf([5, 3, 20, 30], 'T C H W'), '--as THWC', '--to THWC'],
    [layoutOf([150_528]), '--as H=224,W=224,C=3', ''],
    [layoutOf([784]), '--as H=28,W=28,C=1', ''],
    [layoutOf([32, 96]), '--as H=32,W=32,C=3', ''],
    [layoutOf([20, 30]), '--as H=20,W=30,C=1', ''],
  ])('HWC on %j', (layout, reinterpreted, reordered) => {
    expect(flags(reinterpretAs(open(layout), 'HWC'))).toBe(reinterpreted)
    expect(flags(reorderTo(open(layout), 'HWC'))).toBe(reordered)
  })

  test('where shapes vary, each row keeps its own sizes, also through a later edit', () => {
    const repaired = reinterpretAs(formOf(layoutOf([3, 20, 30]), {}, true), 'HWC')
    expect(flags(repaired)).toBe('--as H=d1,W=d2,C=d0')
    const square = formOf(layoutOf([20, 20, 3], 'H W C'), recipeFromEntries([['as', 'H=W,W=H,C=C']]), true)
    expect(flags(reorderTo(square, 'CHW'))).toBe('--as H=W,W=H,C=C --to CHW')
  })

  test('channels go before the depth of a volume', () => {
    expect(flags(reorderTo(open(layoutOf([9, 20, 30, 2], 'D H W C')), 'CHW'))).toBe('--to CDHW')
  })

  test('a reshaped column is read as HWC, then moved to CHW; going back leaves nothing', () => {
    const repaired = reorderTo(reinterpretAs(open(layoutOf([3, 20, 30], 'C H W')), 'HWC'), 'CHW')
    expect(flags(repaired)).toBe('--as HWC --to CHW')
    expect(flags(edit.setKeepLogical(repaired, true))).toBe('--as HWC --to CHW --keep-logical')
    expect(flags(reinterpretAs(reorderTo(repaired, 'HWC'), 'CHW'))).toBe('')
  })
})

describe('edits', () => {
  test('selections follow a dimension through renaming and a new permutation', () => {
    const form = open(layoutOf([20, 30, 3]), 'flip=2&take=0=2:9')
    expect(flags(edit.setPermutation(form, [2, 0, 1]))).toBe('--permutation 2,0,1 --take 1=2:9 --flip 0')
    expect(flags(edit.editDim(form, 2, { name: 'C' }))).toBe('--as d0,d1,C --take d0=2:9 --flip C')
  })

  test('a scrubbed width takes the height along, and scrubbing back leaves nothing', () => {
    const scrub = (form: Form, width: number) => edit.scrubSize(form, 1, width, followerOf(form, 1))
    expect(flags(scrub(open(hwc), 31))).toBe('--as H=19,W=31,C=3 --offset 0')
    expect(flags(scrub(open(hwc), 40))).toBe('--as H=15,W=40,C=3')
    expect(flags(scrub(scrub(open(hwc), 31), 30))).toBe('')
    expect(flags(scrub(open(hwc, 'as=H=-1,W=30,C=3'), 31))).toBe('--as H=-1,W=31,C=3 --offset 0')
  })

  test('the height gives way to a scrubbed stride or offset', () => {
    expect(flags(edit.shrinkToFit(edit.setStrides(open(hwc), [100, 3, 1]), 0))).toBe(
      '--as H=18,W=30,C=3 --strides 100,3,1',
    )
    expect(flags(edit.shrinkToFit(edit.setOffset(open(hwc), 1), 0))).toBe('--as H=19,W=30,C=3 --offset 1')
    expect(flags(edit.setStrides(open(hwc), [90, 3, 1]))).toBe('')
  })

  test.each([
    ['30 x 20 x 3', '--as 30,20,3'],
    ['CHW', '--as CHW'],
    ['torch.Size([3, 20, 30]) (1, 90, 3)', '--as 3,20,30 --strides 1,90,3'],
    ['torch.Size([8, 3, 20, 30]) (1800, 1, 90, 3)', '--as 3,20,30 --strides 1,90,3'],
    ['((3, 20, 30), (4, 360, 12))', '--as 3,20,30 --strides 1,90,3'],
    ['(20, 30, 3) (360, 12, -4)', '--as HWC --strides 90,3,-1 --offset 2'],
  ])('reads %s for float32 rows', (text, expected) => {
    expect(flags(readShape(open({ ...hwc, dtype: 'float32' }), text))).toBe(expected)
  })

  test('strides that fit as bytes and as elements are not guessed at', () => {
    const form = open({ ...hwc, dtype: 'float32' })
    const text = '(5, 10) (360, 12)'
    expect(needsUnit(form, text)).toBe(true)
    expect(() => readShape(form, text)).toThrow('elements or bytes')
    expect(flags(readShape(form, text, 'elements'))).toBe('--as 5,10 --strides 360,12')
    expect(flags(readShape(form, text, 'bytes'))).toBe('--as 5,10 --strides 90,3')
    const told = [`>>> x.shape, x.strides\n(${text})`, 'torch.Size([5, 10]) (360, 12)', '(5, 10) (90, 3)', '5,10', '(']
    expect(told.filter((own) => needsUnit(form, own))).toEqual([])
    expect(needsUnit(open(hwc), text)).toBe(false)
  })

  test('another element type keeps the shape where it can', () => {
    expect(flags(edit.setDtype(open(hwc), { dtype: 'int8' }))).toBe('--as-dtype int8 --as H=20,W=30,C=3')
    expect(flags(edit.setDtype(open(layoutOf([20, 8])), { dtype: 'float32' }))).toBe('--as-dtype float32 --as 20,2')
    const flat = edit.setDtype(open(hwc), { dtype: 'uint16', bigEndian: true })
    expect(flags(flat)).toBe('--as-dtype >uint16')
    expect(flags(edit.setDtype(open(layoutOf([64]), 'as-dtype=u2'), undefined))).toBe('')
  })

  test('dimensions come and go', () => {
    expect(flags(edit.addDim(open(hwc, 'to=CHW')))).toBe('--as H=20,W=30,C=3,d3=1 --to C,H,W,d3')
    expect(flags(edit.removeDim(open(hwc, 'to=CWH'), 2))).toBe('--as H=20,W=90 --to WH')
    expect(flags(edit.removeDim(edit.addDim(open(hwc)), 3))).toBe('')
  })
})

test('a recipe means the same after a trip through the form', () => {
  const order = fc.shuffledSubarray(identity(3), { minLength: 3 })
  const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined })
  const layouts = fc.tuple(fc.constantFrom(null, 'C H W', 'a a b', 'x X y'), fc.option(order))
  const recipes = fc.record({
    as: maybe(
      fc.constantFrom({ sizes: [4, -1, 3] }, { names: ['W', 'C', 'H'] }, { names: ['u', 'v', 'w'], sizes: [3, 4, 5] }),
    ),
    permutation: maybe(order),
    take: fc.array(fc.record({ dim: fc.integer({ min: -3, max: 2 }), indices: fc.constant([0, 2, 1]) }), {
      maxLength: 3,
    }),
    flip: fc.array(fc.nat(2), { maxLength: 3 }),
    to: maybe(order),
    keepLogical: fc.boolean(),
  })
  fc.assert(
    fc.property(layouts, recipes, ([names, permutation], typed) => {
      const [layout, recipe] = [
        layoutOf([3, 4, 5], names, permutation),
        { ...typed, keepLogical: typed.to && typed.keepLogical },
      ]
      const [before, after] = [planRecipe(layout, recipe), planRecipe(layout, recipeOf(formOf(layout, recipe)))]
      expect([after.logical, after.physical, after.logicalNames]).toEqual([
        before.logical,
        before.physical,
        before.logicalNames,
      ])
    }),
    { numRuns: 400 },
  )
})
