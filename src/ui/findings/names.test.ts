import { expect, test } from 'vitest'
import { captionOf, labelOf, reworded } from './names.ts'

const member = (name: string, split: string | null, files = [name]) => ({
  name,
  config: null,
  split,
  shards: files.map((file) => ({ name: file })),
})

test('a finding calls splits by their names, and files by their paths in the folder', () => {
  const members = [
    member('d/train-*.arrow', 'train', ['d/train-0.arrow', 'd/train-1.arrow']),
    member('d/test.arrow', 'test'),
    member('d/old/test.arrow', null),
  ]
  expect(reworded('Row 5 of d/test.arrow repeats d/train-*.arrow, and d/train-1.arrow.', members)).toBe(
    'Row 5 of test repeats train, and train-1.arrow.',
  )
  expect(labelOf('d/old/test.arrow', members)).toBe('old/test.arrow')
  expect(captionOf('d/train-1.arrow', members)).toBe('train-1')
})

test('a name that ends another is left alone there', () => {
  const members = [member('train.arrow', 'train'), member('pretrain.arrow', null)]
  expect(reworded('pretrain.arrow is unlike train.arrow', members)).toBe('pretrain.arrow is unlike train')
})
