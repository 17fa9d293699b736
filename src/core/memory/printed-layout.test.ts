import { expect, test } from 'vitest'
import { guessItemSize, parsePrintedLayout, typedLayout } from './printed-layout.ts'

test.each([
  ['torch.Size([3, 4]) (1, 3)', [1, 3], 'elements'],
  ['(torch.Size([3, 4]), (1, 3))', [1, 3], 'elements'],
  ['x.stride()=(1, 3), x.shape=torch.Size([3, 4])', [1, 3], 'elements'],
  ['size=(3, 4), stride=(1, 3)', [1, 3], 'elements'],
  ['((3, 4), (16, 4))', [16, 4], null],
  ['(3, 4) (3, 4)', [3, 4], null],
  ['x.shape=(3, 4) x.strides=(-16, 4)', [-16, 4], 'bytes'],
  ['class:  ndarray\nshape:  (3, 4)\nstrides:  (16, 4)\nitemsize:  4', [16, 4], 'bytes'],
  ["{'data': (94, False), 'strides': (4, 12), 'typestr': '<f4', 'shape': (3, 4), 'version': 3}", [4, 12], 'bytes'],
  ["{'data': (94, False), 'strides': None, 'typestr': '<f4', 'shape': (3, 4), 'version': 3}", null, 'bytes'],
])('reads %s', (text, strides, unit) => {
  expect(parsePrintedLayout(text)).toEqual({ shape: [3, 4], strides, unit })
})

test('leaves a shape alone to the shape parser', () => {
  for (const text of ['torch.Size([3, 4])', '(3, 4)', 'H=3,W=4']) expect(parsePrintedLayout(text)).toBeNull()
})

test('checks a typed layout', () => {
  expect(typedLayout([3, 4], [16, 4], 4)).toEqual({ shape: [3, 4], strides: [4, 1] })
  expect(typedLayout([3, 4], null, 4).strides).toEqual([4, 1])
  expect(() => typedLayout([3, 4], [1], 1)).toThrow('2 dimensions, but 1 stride')
  expect(() => typedLayout([3, 4], [16, 3], 4)).toThrow('3 bytes is not a whole number')
  expect(() => typedLayout([-1], null, 1)).toThrow('negative')
})

test('tells byte strides by their smallest step, unless PyTorch printed them', () => {
  const texts = ['(3, 4) (16, 4)', '(3, 4) (4, 1)', 'torch.Size([3, 4]) (16, 4)']
  expect(texts.map((text) => guessItemSize(parsePrintedLayout(text)!))).toEqual([4, 1, 1])
})
