import fc from 'fast-check'
import { expect, test } from 'vitest'
import { valuesOf } from '../render/values.ts'
import { bytesOf, elementsOf } from '../tensor/dtype.ts'
import type { Tensor } from '../tensor/tensor.ts'
import { elementOffset } from '../tensor/view.ts'
import { applyRecipe } from './apply.ts'
import { recipeFromEntries } from './flags.ts'
import { numbersText, parseNormalize, parseNumbers } from './numbers.ts'
import { planRecipe } from './plan.ts'
import { CLIP, denormalising, IMAGENET, normalising, thenScale, TO_BYTES, TO_UNIT } from './scalings.ts'

const recipe = (query: string) => recipeFromEntries(new URLSearchParams(query))
const pixels: Tensor = {
  dtype: 'uint8',
  shape: [1, 2, 3],
  dimNames: ['H', 'W', 'C'],
  permutation: null,
  bytes: Uint8Array.of(0, 128, 255, 51, 102, 204),
  valid: null,
}
const numbers = ({ dtype, bytes }: Tensor) => Array.from(elementsOf(dtype, bytes) as Float32Array)

test.each([
  ['1/255', [1 / 255]],
  [' 1. / 255. ', [1 / 255]],
  ['−0.5', [-0.5]],
  ['1e-3', [0.001]],
  ['(0.5,)', [0.5]],
  ['[0.485, 0.456, 0.406]', [0.485, 0.456, 0.406]],
  ['mean=[0.485, 0.456, 0.406],', [0.485, 0.456, 0.406]],
  ['[0.485 0.456 0.406]', [0.485, 0.456, 0.406]],
  ['tensor([1., .5], dtype=torch.float64)', [1, 0.5]],
  ['[np.float32(0.25), np.float32(2.0)]', [0.25, 2]],
  ['-0.485/0.229, 1/2', [-0.485 / 0.229, 0.5]],
  ['[0,5]', [0, 5]],
  ['Out[3]: [0.5, 0.4]', [0.5, 0.4]],
])('%j is read as numbers', (text, expected) => expect(parseNumbers(text)).toEqual(expected))

test.each([
  'Normalize(mean=[0.5], std=[0.25])',
  'Normalize(mean=0.5, std=0.25)',
  'transforms.Normalize((0.5,), (0.25,)),',
  'Out[3]: Normalize(std=[0.25], mean=[0.5], inplace=True)',
])('%j holds a mean and a deviation', (text) =>
  expect(parseNormalize(text)).toEqual({ mean: [0.5], deviation: [0.25] }),
)

test.each(['', '1/0', 'nan', 'inf', '1e999', '1/2/3', '1,,2', '0,5', '0x10', '50%', '2(3)', '1 - 0.5'])(
  '%j is refused',
  (text) => expect(() => parseNumbers(text)).toThrow(/number/),
)

test('numbers come back from their text exactly', () => {
  const number = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
    fc.integer({ min: 0, max: 999 }),
    fc.integer({ min: 1, max: 999 }).map((below) => -1 / below),
  )
  const property = fc.property(fc.array(number, { minLength: 1, maxLength: 3 }), (values) => {
    expect(parseNumbers(numbersText(values))).toEqual(values)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
  expect(numbersText([1 / 255, 0.5, 1 / 0.229])).toBe('1/255,0.5,1/0.229')
})

test('ties round to even, and a small negative number to -0', () => {
  const bytes = bytesOf(Float64Array.of(0.5, 1.5, 2.5, -0.4, -2.5, 2 ** 52 + 1))
  const row: Tensor = { ...pixels, dtype: 'float64', bytes }
  expect(numbers(applyRecipe(row, { round: true }, 'logical'))).toEqual([0, 2, 2, -0, -2, 2 ** 52 + 1])
})

test.each([IMAGENET, CLIP, { mean: [0.5], deviation: [0.5] }])('a normalisation is applied and undone', (known) => {
  const normalised = applyRecipe(pixels, thenScale(thenScale({}, TO_UNIT), normalising(known)), 'logical')
  const at = (list: number[], index: number) => list[index % list.length]
  numbers(normalised).forEach((value, index) =>
    expect(value).toBeCloseTo((pixels.bytes[index] / 255 - at(known.mean, index)) / at(known.deviation, index), 6),
  )
  const back = applyRecipe(normalised, thenScale(thenScale({}, denormalising(known)), TO_BYTES), 'logical')
  expect([back.dtype, back.bytes]).toEqual(['uint8', pixels.bytes])
  expect(thenScale(thenScale({ flip: ['W'] }, normalising(known)), denormalising(known))).toEqual({ flip: ['W'] })
})

test('the viewer reads the edited values, and not those of the edit before', () => {
  const shown = (query: string, index: number[]) => {
    const { read, view } = valuesOf(pixels, planRecipe(pixels, recipe(query)))
    const out = new Float64Array(1)
    read(elementOffset(view, index), Int32Array.of(0), out)
    return out[0]
  }
  expect(shown('to=CHW&scale=1,2,3', [2, 0, 1])).toBe(612)
  expect(shown('to=CHW&scale=1,2,3&shift=-12', [2, 0, 1])).toBe(600)
  expect([shown('skip-bytes=1', [0]), shown('skip-bytes=2', [0]), shown('', [0, 0, 0])]).toEqual([128, 255, 0])
})

test.each([
  ['scale=1,2', /does not have 2 channels/],
  ['scale=1,2,3&shift=1,2', /3 and 2 numbers/],
  ['as=3,3&strides=1,1&scale=1,2,3', /Several dimensions/],
  ['scale=2&cast=uint8', /256 is out of range/],
  ['skip-bytes=7', /6 bytes, so 7 cannot be skipped/],
  ['skip-bytes=1&as-dtype=uint16', /5 bytes after those skipped/],
  ['take=C=0:2,3', /Index 3 is outside/],
])('%s is refused', (query, message) => expect(() => applyRecipe(pixels, recipe(query), 'logical')).toThrow(message))
