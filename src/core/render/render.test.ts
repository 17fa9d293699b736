import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { bytesOf, type DType } from '../tensor/dtype.ts'
import { planRecipe } from '../recipe/plan.ts'
import type { Recipe } from '../recipe/recipe.ts'
import type { Tensor } from '../tensor/tensor.ts'
import { drawRegion, wholeRegion } from './draw.ts'
import { exactText } from './exact.ts'
import { physicalIndex, pixelsShowing } from './locate.ts'
import { DEFAULT_LOOK, type Look } from './look.ts'
import { renderPicture } from './picture.ts'
import { chooseRole, defaultRoles, rolesFor } from './roles.ts'
import { indicesAt, sceneOf } from './scene.ts'
import { sample, summaryOf } from './statistics.ts'
import { valuesOf } from './values.ts'

function tensor(dtype: DType, shape: number[], values: ArrayBufferView, rest: Partial<Tensor> = {}): Tensor {
  return { dtype, shape, dimNames: null, permutation: null, bytes: bytesOf(values), valid: null, ...rest }
}

const ramp = (length: number) => Uint8Array.from({ length }, (_, index) => index)

function pixels(row: Tensor, look: Partial<Look> = {}, recipe: Recipe = {}) {
  const { rgba } = renderPicture(row, planRecipe(row, recipe), { ...DEFAULT_LOOK, ...look })
  return Array.from({ length: rgba.length / 4 }, (_, pixel) => [...rgba.subarray(pixel * 4, pixel * 4 + 4)])
}
const levels = (...args: Parameters<typeof pixels>) => pixels(...args).map(([red]) => red)

describe('roles', () => {
  test.each([
    [[224, 224, 3], null, 'y x colour'],
    [[3, 224, 224], null, 'colour y x'],
    [[31, 3, 41], null, 'y colour x'],
    [[1, 28, 28], null, 'slider y x'],
    [[28, 28, 1], null, 'y x slider'],
    [[64, 64, 12], null, 'y x colour'],
    [[30, 256, 256], null, 'slider y x'],
    [[9, 5, 3, 15, 13], null, 'slider slider colour y x'],
    [[1, 4, 64, 64], null, 'slider colour y x'],
    [[2, 3, 4], null, 'slider y x'],
    [[35, 41], ['W', 'H'], 'x y'],
    [[3, 17, 25], ['D', 'height', 'width'], 'slider y x'],
    [[100, 80], ['time', 'mel'], 'y x'],
    [[3, 3, 3], ['channel', 'y', 'x'], 'colour y x'],
  ])('%j named %j is %s', (shape, names, roles) => {
    expect(defaultRoles(shape, names).roles.join(' ')).toBe(roles)
  })

  test('are a guess only where names do not decide', () => {
    expect(defaultRoles([8, 8, 3], ['H', 'W', 'C']).guessed).toBe(false)
    expect(defaultRoles([8, 8, 3], null).guessed).toBe(true)
  })

  test('keep one plane whatever is chosen, and follow their dimensions through a reorder', () => {
    const choice = fc.tuple(fc.nat(3), fc.constantFrom('y', 'x', 'colour', 'slider', 'tile'))
    const row = tensor('uint8', [2, 5, 6, 3], ramp(180))
    const plan = planRecipe(row, {})
    fc.assert(
      fc.property(
        fc.array(choice, { minLength: 1 }),
        fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
        (choices, to) => {
          const chosen = choices.reduce((last, [dim, role]) => chooseRole(plan, last, dim, role), null)
          const { roles } = rolesFor(plan, chosen)
          expect(roles[choices.at(-1)[0]]).toBe(choices.at(-1)[1])
          expect(roles.filter((role) => role === 'x' || role === 'y').sort()).toEqual(['x', 'y'])
          expect(rolesFor(planRecipe(row, { to }), chosen).roles).toEqual(to.map((dim) => roles[dim]))
        },
      ),
    )
  })
})

describe('drawing', () => {
  test('any strided view shows flat[offset + i·s0 + j·s1 + k·s2]', () => {
    const [size, stride] = [fc.integer({ min: 1, max: 6 }), fc.integer({ min: -9, max: 9 })]
    fc.assert(
      fc.property(size, size, fc.tuple(stride, stride, stride), fc.boolean(), (height, width, strides, asFloat) => {
        const row = asFloat ? tensor('float32', [256], Float32Array.from(ramp(256))) : tensor('uint8', [256], ramp(256))
        const recipe = { as: { names: ['H', 'W', 'C'], sizes: [height, width, 3] }, strides, offset: 128 }
        const expected = Array.from({ length: height * width }, (_, pixel) => {
          const first = 128 + Math.floor(pixel / width) * strides[0] + (pixel % width) * strides[1]
          return [first, first + strides[2], first + 2 * strides[2], 255]
        })
        expect(pixels(row, { range: 'fixed', fixed: [0, 255] }, recipe)).toEqual(expected)
      }),
    )
  })

  test('tiles lie apart, and each pixel leads back to its element', () => {
    const row = tensor('uint8', [5, 6, 7], ramp(210))
    const plan = planRecipe(row, { take: [{ dim: 2, indices: [3, 0, 1] }], flip: [1] })
    const look: Look = { ...DEFAULT_LOOK, roles: { roles: ['tile', 'y', 'x'], names: null } }
    const scene = sceneOf(plan, look, 'picture')
    const drawn = pixels(row, look, plan.recipe)
    expect(drawn.filter((pixel) => pixel[3] === 255)).toHaveLength(5 * 6 * 3)
    drawn.forEach(([element, , , opacity], pixel) => {
      const [left, top] = [pixel % scene.width, Math.floor(pixel / scene.width)]
      const physical = indicesAt(scene, left, top).map((index) => physicalIndex(plan, index))
      expect(physical).toEqual(opacity ? [[Math.floor(element / 42), Math.floor(element / 7) % 6, element % 7]] : [])
      if (opacity) expect(pixelsShowing(plan.logical, scene, [element])).toEqual([{ left, top, width: 1, height: 1 }])
    })
  })

  test('a 16,384 × 16,384 view costs only the pixels asked for', () => {
    const row = tensor('uint8', [32_768], ramp(32_768))
    const plan = planRecipe(row, { as: { sizes: [16_384, 16_384] }, strides: [1, 1] })
    const scene = sceneOf(plan, DEFAULT_LOOK, 'picture')
    const corner = { first: 16_383, count: 1, pixels: 1 }
    const draw = (region) => drawRegion(valuesOf(row, plan), scene, DEFAULT_LOOK, region).rgba
    expect([...draw({ x: corner, y: corner })]).toEqual([254, 254, 254, 255])
    expect(draw(wholeRegion(scene, 64))).toHaveLength(64 * 64 * 4)
  })

  test('null elements are told from NaN', () => {
    const row = tensor('float32', [1, 3], Float32Array.of(NaN, 5, 1), { valid: Uint8Array.of(1, 0, 1) })
    expect(pixels(row)).toEqual([
      [255, 0, 255, 255],
      [0, 229, 255, 255],
      [255, 255, 255, 255],
    ])
    expect(summaryOf(valuesOf(row, planRecipe(row, {})), NaN)).toMatchObject({ nan: 1, nulls: 1, finite: 1, max: 1 })
  })

  test('a cast shows the converted values', () => {
    expect(levels(tensor('float32', [1, 2], Float32Array.of(7.9, 200.2)), {}, { cast: 'uint8' })).toEqual([7, 200])
  })
})

describe('ranges', () => {
  test('a mask of small labels is visible, and a dim picture stays dim', () => {
    expect(levels(tensor('uint8', [1, 4], Uint8Array.of(0, 1, 2, 3)))).toEqual([0, 85, 170, 255])
    expect(levels(tensor('uint8', [1, 3], Uint8Array.of(10, 20, 40)))).toEqual([10, 20, 40])
  })

  test('the automatic one spans the values, in the widest types too', () => {
    expect(levels(tensor('int64', [1, 3], BigInt64Array.of(-(2n ** 63n), 0n, 2n ** 63n - 1n)))).toEqual([0, 128, 255])
    expect(levels(tensor('uint64', [1, 2], BigUint64Array.of(2n ** 64n - 1n, 1n)))).toEqual([255, 0])
    expect(levels(tensor('float64', [1, 3], Float64Array.of(-1.7e308, 0, 1.7e308)))).toEqual([0, 128, 255])
    expect(levels(tensor('float64', [1, 2], Float64Array.of(0, 5e-324)))).toEqual([0, 255])
    expect(levels(tensor('float16', [1, 3], Uint16Array.of(0xbc00, 0, 0x4200)))).toEqual([0, 64, 255])
  })

  test('a percentile leaves out an outlier', () => {
    const row = tensor('float32', [1, 101], Float32Array.from(ramp(101)).with(100, 1e9))
    expect(levels(row, { range: 'percentile', percent: 10, markClipped: false })[26]).toBe(51)
  })

  test('undoing ImageNet gives back the picture', () => {
    const [mean, deviation, colour] = [
      [0.485, 0.456, 0.406],
      [0.229, 0.224, 0.225],
      [0, 77, 255],
    ]
    const values = Float32Array.from(colour, (level, channel) => (level / 255 - mean[channel]) / deviation[channel])
    expect(pixels(tensor('float32', [1, 1, 3], values), { range: 'imagenet' })).toEqual([[...colour, 255]])
    const scaled = { mean: mean.map((value) => value * 255), deviation: deviation.map((value) => value * 255) }
    expect(pixels(tensor('float32', [1, 1, 3], values), { range: 'typed', ...scaled })).toEqual([[...colour, 255]])
  })

  test('a sample meets every channel of interleaved data', () => {
    const row = tensor(
      'uint8',
      [3000, 3],
      ramp(9000).map((_, index) => index % 3),
    )
    const taken = sample(valuesOf(row, planRecipe(row, {})), NaN, 300)
    for (const channel of [0, 1, 2]) expect(taken.filter((value) => value === channel).length).toBeGreaterThan(80)
  })
})

test('a summary covers each element of a long view once', () => {
  const row = tensor(
    'int32',
    [3, 5000],
    Int32Array.from({ length: 15_000 }, (_, index) => index),
  )
  const summary = summaryOf(valuesOf(row, planRecipe(row, { flip: [1], to: [1, 0] })), 0)
  expect(summary).toMatchObject({ finite: 14_999, noData: 1, min: 1, max: 14_999, mean: expect.closeTo(7500) })
})

test('the text of a float32 gives back the same float32', () => {
  expect([0.1, 1e10, -0].map((value) => exactText('float32', Math.fround(value)))).toEqual(['0.1', '10000000000', '-0'])
  const finite = fc.float({ noNaN: true, noDefaultInfinity: true })
  fc.assert(fc.property(finite, (value) => Object.is(Math.fround(Number(exactText('float32', value))), value)))
})
