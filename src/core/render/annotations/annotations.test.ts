import { describe, expect, test } from 'vitest'
import { photo, random, tensorOf } from '../../../../test/scenes.ts'
import { planRecipe } from '../../recipe/plan.ts'
import type { Tensor } from '../../tensor/tensor.ts'
import { wholeRegion } from '../draw.ts'
import { DEFAULT_LOOK, type Look } from '../look.ts'
import { sceneOf } from '../scene.ts'
import { valuesOf } from '../values.ts'
import type { Mask, Shapes } from './annotation.ts'
import { judgeColumn } from './judge.ts'
import { drawMask, maskScene } from './mask.ts'
import { placeShapes } from './shapes.ts'

const [HEIGHT, WIDTH] = [24, 32]
const AREA = HEIGHT * WIDTH
const picture = sceneOf(
  planRecipe(tensorOf(new Uint8Array(AREA * 3), 'uint8', [HEIGHT, WIDTH, 3]), {}),
  DEFAULT_LOOK,
  'picture',
)
const floats = (shape: number[], values: number[]) => tensorOf(Float32Array.from(values), 'float32', shape)
const bytes = (shape: number[], values: number[]) => tensorOf(Uint8Array.from(values), 'uint8', shape)
const planned = (row: Tensor) => ({ plan: planRecipe(row, {}), values: valuesOf(row, planRecipe(row, {})) })
const judge = (name: string, rows: Tensor[], look: Partial<Look> = {}) =>
  judgeColumn(
    name,
    rows.map((row) => ({ ...planned(row), picture })),
    { ...DEFAULT_LOOK, ...look },
  ).annotation

const labels = Array.from({ length: AREA }, (_, at) => Math.floor(at / 192))
const planes = [0, 1, 2, 3].flatMap((label) => labels.map((own) => Number(own === label)))
const next = random(1)
const noise = (length: number) => Array.from({ length }, () => next() * 8 - 4)
const plane = [HEIGHT, WIDTH]

describe('a column is judged', () => {
  test.each([
    [
      'labels after an empty row',
      'y',
      [
        bytes(
          plane,
          labels.map(() => 0),
        ),
        bytes(plane, labels),
      ],
      { kind: 'labels' },
    ],
    ['labels as floats', 'y', [floats([1, ...plane], labels)], { kind: 'labels' }],
    [
      'many labels',
      'mask',
      [
        bytes(
          plane,
          labels.map((_, at) => at >> 3),
        ),
      ],
      { kind: 'labels' },
    ],
    [
      'labels repeated as RGB',
      'y',
      [
        bytes(
          [...plane, 3],
          labels.flatMap((own) => [own, own, own]),
        ),
      ],
      { kind: 'labels', dim: 2 },
    ],
    [
      'a colour mask',
      'mask',
      [
        bytes(
          [...plane, 3],
          labels.flatMap((own) => [own * 64, 128, 0]),
        ),
      ],
      { kind: 'colours' },
    ],
    ['one-hot', 'y', [bytes([4, ...plane], planes)], { scores: 'one-hot', dim: 0, hasBackground: true }],
    [
      'one-hot, classes last',
      'y',
      [
        bytes(
          [...plane, 4],
          labels.flatMap((own) => [0, 1, 2, 3].map((label) => Number(own === label))),
        ),
      ],
      { scores: 'one-hot', dim: 2 },
    ],
    [
      'a plane for each object',
      'masks',
      [bytes([2, ...plane], planes.slice(0, 2 * AREA))],
      { dim: 0, hasBackground: false },
    ],
    [
      'probabilities',
      'y',
      [
        floats(
          [4, ...plane],
          planes.map((own) => own * 0.6 + 0.1),
        ),
      ],
      { scores: 'probabilities' },
    ],
    [
      'a matte',
      'mask',
      [
        floats(
          plane,
          labels.map((own) => own / 4),
        ),
      ],
      { scores: 'probabilities', onlyClass: 1 },
    ],
    ['logits', 'logits', [floats([4, ...plane], noise(4 * AREA))], { scores: 'logits' }],
    ['a photo', 'target', [bytes([...plane, 3], photo(1, 'HWC', [...plane, 3]))], { kind: 'picture' }],
    ['depth', 'depth', [bytes(plane, labels)], { kind: 'picture' }],
    ['weights of 4 columns', 'fc', [floats([20, 4], noise(80))], { kind: 'picture' }],
    ["a robot's joints", 'joint_positions', [floats([6], noise(6))], { kind: 'picture' }],
    ['corners', 'bbox', [floats([2, 4], [4, 4, 16, 12, 18, 14, 30, 22])], { format: 'xyxy', units: 'pixels' }],
    ['sizes', 'bbox', [floats([1, 4], [4, 4, 12, 8]), floats([1, 4], [18, 14, 12, 8])], { format: 'xywh' }],
    [
      'centres',
      'found',
      [floats([1, 4], [0.75, 0.75, 0.4, 0.3])],
      { kind: 'boxes', format: 'centred', units: 'fractions' },
    ],
    ["COCO's key points", 'keypoints', [floats([1, 6], [10, 8, 2, 0, 0, 0])], { kind: 'points', width: 3 }],
    ['pairs', 'landmarks', [floats([6], [10, 8, 12, 9, 20, 7])], { kind: 'points', width: 2 }],
  ])('as %s', (_, name, rows, expected) => expect(judge(name, rows)).toMatchObject(expected))

  test('as the user has coloured it', () => {
    expect(judge('mask', [bytes(plane, labels)], { map: 'magma' }).kind).toBe('picture')
    expect(judge('depth', [bytes(plane, labels)], { map: 'labels' }).kind).toBe('labels')
  })
})

function drawn(row: Tensor, mask: Mask, look: Partial<Look> = {}) {
  const [{ values, plan }, whole] = [planned(row), { ...DEFAULT_LOOK, ...look }]
  const { rgba } = drawMask(values, plan, whole, mask, wholeRegion(maskScene(plan, whole, mask)), true)
  return [...new Int32Array(rgba.buffer)]
}

test('planes of classes are drawn as the labels that argmax gives', () => {
  const scores = noise(5 * AREA)
  const argmax = labels.map((_, at) => {
    const own = [0, 1, 2, 3, 4].map((label) => scores[label * AREA + at])
    return own.indexOf(Math.max(...own))
  })
  expect(
    drawn(floats([5, ...plane], scores), { kind: 'classes', dim: 0, rank: 3, scores: 'logits', hasBackground: true }),
  ).toEqual(drawn(bytes(plane, argmax), { kind: 'labels', dim: -1, rank: 2, scores: null, hasBackground: true }))
})

test('a row that lacks the dimension of classes is never cut along another', () => {
  const [row, stacked] = [bytes(plane, labels), { dim: 0, rank: 3, hasBackground: true }]
  const asLabels = { ...stacked, kind: 'labels', scores: null } as const
  expect(drawn(row, asLabels)).toEqual(drawn(bytes([1, ...plane], labels), asLabels))
  expect(() => drawn(row, { ...stacked, kind: 'classes', scores: 'one-hot' })).toThrow('This mask is 24 × 32')
})

test('every format gives the same box, and padding gives none', () => {
  const place = (numbers: number[], format: Shapes['format'], units: Shapes['units']) =>
    placeShapes(
      { numbers: [numbers, [0, 0, 0, 0], [-1, -1, -1, -1], [NaN, 1, 2, 3]], classes: null },
      { kind: 'boxes', width: 4, format, units },
      DEFAULT_LOOK,
      picture,
    ).map(({ box }) => box)
  const box = [{ left: 0.25, top: 0.25, width: 0.5, height: 0.25 }]
  expect(place([8, 6, 24, 12], 'xyxy', 'pixels')).toEqual(box)
  expect(place([8, 6, 16, 6], 'xywh', 'pixels')).toEqual(box)
  expect(place([0.5, 0.375, 0.5, 0.25], 'centred', 'fractions')).toEqual(box)
})
