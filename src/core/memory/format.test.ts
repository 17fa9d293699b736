import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fixture, hasShared, shared } from '../../../test/paths.ts'
import { describeMemoryFormat } from './format-text.ts'
import { asPermutation, verdictsOf } from './format.ts'
import { identity, permuted } from '../tensor/permutation.ts'
import { rowMajorStrides } from '../tensor/view.ts'

function expectPyTorchVerdicts(path: string) {
  const recorded = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(recorded.length).toBeGreaterThan(200)
  expect(recorded.map(({ shape, strides }) => ({ shape, strides, ...verdictsOf({ shape, strides }) }))).toEqual(
    recorded,
  )
}

test('gives the verdicts that PyTorch gave', () => expectPyTorchVerdicts(fixture('memory-format.jsonl')))

test.skipIf(!hasShared)('gives the verdicts of the shared set', () =>
  expectPyTorchVerdicts(shared('memory-format/verdicts.jsonl')),
)

test('finds the shape and permutation behind any transposed tensor', () => {
  const transposed = fc
    .array(fc.integer({ min: 1, max: 4 }), { maxLength: 6 })
    .chain((shape) =>
      fc.tuple(fc.constant(shape), fc.shuffledSubarray(identity(shape.length), { minLength: shape.length })),
    )
  fc.assert(
    fc.property(transposed, ([physical, order]) => {
      const [shape, strides] = [permuted(physical, order), permuted(rowMajorStrides(physical), order)]
      const stored = asPermutation({ shape, strides })!
      const stepped = (all: number[]) => all.filter((_, dim) => shape[dim] > 1)
      expect(permuted(stored.shape, stored.permutation)).toEqual(shape)
      expect(stepped(permuted(rowMajorStrides(stored.shape), stored.permutation))).toEqual(stepped(strides))
    }),
  )
})

test.each([
  [[2, 3, 5, 7], [105, 1, 21, 3], /no copy, as shape 2 × 5 × 7 × 3 with permutation \(0, 3, 1, 2\)/],
  [[2, 3, 4, 7], [105, 1, 21, 3], /needs a copy.*A crop keeps/],
  [[2, 1, 5, 7], [35, 35, 7, 1], /no permutation.*size 1 or 0.*both contiguous and channels-last/],
  [[5, 7], [-7, 1], /needs a copy.*this tensor has 2.*no negative strides/],
])('explains %j with strides %j', (shape, strides, text) => {
  const { storage, notes } = describeMemoryFormat({ shape, strides })
  expect([storage, ...notes].join(' ')).toMatch(text)
})
