import { expect, test } from 'vitest'
import { parsePrintedLayout, possibleItemSizes, readPrinted, typedLayout } from './printed-layout.ts'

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
  expect(parsePrintedLayout(text)).toMatchObject({ shape: [3, 4], strides, unit })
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

const TORCH = { shape: [3, 4], strides: [1, 3], unit: 'elements' }
const NUMPY = { shape: [3, 4], strides: [4, 12], unit: 'bytes' }
test.each([
  ['>>> print(x.shape, x.stride())\ntorch.Size([3, 4]) (1, 3)\n>>> ', TORCH],
  ['>>> x = torch.zeros(4, 3).permute(1, 0)\r\n>>> x.size(), x.stride()\r\n(torch.Size([3, 4]), (1, 3))', TORCH],
  ['>>> tuple(x[0].shape)\n(3, 4)\n>>> x[0].stride()\n(1, 3)', TORCH],
  ['In [3]: x.stride(), x.shape\nOut[3]: ((1, 3), torch.Size([3, 4]))\n\nIn [4]: ', TORCH],
  ['Out[3]: (torch.Size([3, 4]), (1, 3))', TORCH],
  ['\x1b[0;31mOut[\x1b[1;31m3\x1b[0;31m]: \x1b[0m(torch.Size([3, 4]),\n (1, 3))', TORCH],
  ['[12]:\nx.shape, x.stride()\n[12]:\n(torch.Size([3, 4]), (1, 3))', TORCH],
  ['> /home/a/train.py(12)step()\n-> y = f(x)\n(Pdb) p x.shape\ntorch.Size([3, 4])\n(Pdb) p x.stride()\n(1, 3)', TORCH],
  ['[rank0]: torch.Size([3, 4]) (1, 3) torch.float32 cuda:0 False', TORCH],
  ['>>> print(x.shape, x.stride(), x.storage_offset())\ntorch.Size([3, 4]) (1, 3) 12', TORCH],
  ['> <string>(1)<module>()\n(Pdb) p x.strides, x.shape\n((4, 12), (3, 4))\n(Pdb) ', NUMPY],
  ['ipdb> x.strides, x.shape\n((4, 12), (3, 4))', NUMPY],
  ['>>> x = torch.zeros((4, 3)).numpy().T\n>>> x.strides\n(4, 12)\n>>> x.shape\n(3, 4)', NUMPY],
  ['x = np.zeros((4, 3), np.float32).T\nprint(x.shape, x.strides)\n(3, 4) (4, 12)', NUMPY],
  ['In [1]: print(x.shape,\n   ...:       x.strides)\n(np.int64(3), np.int64(4)) (4, 12)', NUMPY],
])('reads %j, also from a field that has joined its lines', (text, expected) => {
  for (const form of [text, text.replace(/\r?\n/g, ' ')]) expect(readPrinted(form)).toMatchObject(expected)
})

test('a lone result is what its code asked for, or else what its field holds', () => {
  expect(readPrinted('>>> x.stride()\n(1, 3)')).toMatchObject({ shape: null, strides: [1, 3] })
  expect(readPrinted('Out[3]: (1, 3)', 'strides')).toMatchObject({ shape: null, strides: [1, 3] })
  expect(readPrinted('Out[3]: torch.Size([3, 4])', 'strides')).toMatchObject({ shape: [3, 4], strides: null })
  expect(readPrinted('torch.Size([]) ()')).toMatchObject({ shape: [], strides: [] })
})

test.each([
  ['torch.Size([3, 4]) (1, 3)\ntorch.Size([4, 3]) (3, 1)', /4 lists/],
  ['torch.Size([3, 4]) torch.Size([4, 3])', /two shapes/],
  ['>>> print(x.shape, y.shape)\n(3, 4) (4, 3)', /two shapes/],
  ['>>> print(x.shape, x.stride())\ntorch.Size([3, 4]) (1, 3', /only one/],
  ['(3, 4) (4, 1) 7', /also holds 7/],
])('no part of %j is dropped', (text, message) => expect(() => readPrinted(text)).toThrow(message))

test.each([
  ['(8, 3, 224, 112) (150528, 50176, 224, 2)', [1, 2]],
  ['x.shape=(3, 4) x.strides=(16, 4)', [1, 2, 4]],
  ['(3, 4) (4, 1)', [1]],
  ['torch.Size([3, 4]) (16, 4)', [1]],
  ['shape: (3, 4) strides: (16, 4) dtype: int16', [2]],
  ['(3, 4) (16, 4) float16', [2]],
  ["((3, 4), (16, 4), dtype('float32'))", [4]],
  ['>>> print(x.shape, x.strides, x.itemsize)\n(3, 4) (16, 4) 2', [2]],
  ['shape:  (3, 4)\nstrides:  (16, 4)\nitemsize:  4\ndata pointer: 0x55d0', [4]],
  ["{'data': (94, False), 'strides': (4, 12), 'descr': [('', '<u2')], 'typestr': '<u2', 'shape': (3, 4)}", [2]],
])('the unit of %j is never guessed', (text, sizes) => expect(possibleItemSizes(readPrinted(text))).toEqual(sizes))
