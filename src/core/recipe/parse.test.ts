import fc from 'fast-check'
import { expect, test } from 'vitest'
import { recipeFromEntries, recipeToEntries } from './flags.ts'
import { parseDtype } from './parse-dtype.ts'
import { parseIntegers, parseOrder, parseShape } from './parse.ts'

test.each([
  '3,224,224',
  '(3, 224, 224)',
  '[3,224,224]',
  '3x224x224',
  '3 x 224 x 224',
  '3 × 224 × 224',
  '3*224*224',
  ' 3 224\u00a0224\n',
  'torch.Size([3, 224, 224])',
  'TensorShape([3, 224, 224])',
  'shape=(3, 224, 224)',
  '(3, 224, 224,)',
  '３，２２４，２２４',
])('%j is a shape', (text) => {
  expect(parseShape(text)).toEqual({ sizes: [3, 224, 224] })
})

test.each(['H=4,W=5', 'H = 4, W = 5', 'H=4 × W=5', '(H: 4, W: 5)', "{'H': 4, 'W': 5}"])(
  '%j names its sizes',
  (text) => {
    expect(parseShape(text)).toEqual({ names: ['H', 'W'], sizes: [4, 5] })
  },
)

test.each(['CHW', 'chw', 'C,H,W', 'C H W', "['C', 'H', 'W']", '(“C”, “H”, “W”)'])('%j is an order', (text) => {
  expect(parseOrder(text)).toEqual(['C', 'H', 'W'])
})

test('words, x and y, and minus signs keep their meaning', () => {
  expect(parseOrder('time')).toEqual(['time'])
  expect(parseShape('y=4 x=5')).toEqual({ names: ['y', 'x'], sizes: [4, 5] })
  expect(parseIntegers('(−3, 1)')).toEqual([-3, 1])
})

test.each(['', '3,,4', '3.5,2', 'H=4,5', 'H,4', '1e3', '(3,4', '99999999999999999999'])('%j is refused', (text) => {
  expect(() => parseShape(text)).toThrow(expect.objectContaining({ name: 'UserError' }))
})

test.each([
  ['>u2', { dtype: 'uint16', bigEndian: true }],
  ['|u1', { dtype: 'uint8' }],
  ['u8', { dtype: 'uint64' }],
  ['float', { dtype: 'float64' }],
  ['torch.float', { dtype: 'float32' }],
  ["dtype('<f4')", { dtype: 'float32' }],
  ['np.Float16', { dtype: 'float16' }],
])('%s is the type that its library means', (text, expected) => {
  expect(parseDtype(text)).toEqual(expected)
})

test('any name survives being written as a flag', () => {
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.string(), fc.string({ unit: 'grapheme' })), { minLength: 1, maxLength: 3 }),
      (names) => {
        const take = [{ dim: names[0], indices: [1, 0] }]
        for (const as of [{ names }, { names, sizes: names.map(() => 2) }]) {
          const recipe = { as, take, flip: names, to: names }
          expect(recipeFromEntries(recipeToEntries(recipe))).toEqual(recipe)
        }
      },
    ),
    { numRuns: 500 },
  )
})
