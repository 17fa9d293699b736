import { expect, test } from 'vitest'
import { blobAt, using } from '../../../test/datasets.ts'
import { arrowFile } from '../../../test/tensor-files.ts'
import { openWebSource } from '../../formats/sources/open.ts'
import { classOf, readClassNames } from './classes.ts'
import { tensorOfObjects } from './read.ts'

test.each([
  ['{"0": "road", "1": "car"}', { 0: 'road', 1: 'car' }],
  ['not JSON', {}],
])('takes names from an id2label.json that holds %s', async (text, expected) => {
  const masks = arrowFile({ mask: { values: new Uint8Array(4), shape: [2, 2] } })
  const files = [blobAt('set/train.arrow', masks), blobAt('set/id2label.json', text)]
  const names = await using(files, {}, (dataset) =>
    readClassNames(dataset, undefined, { openSource: openWebSource }, {}),
  )
  expect(names).toEqual(expected)
})

test('a class that is only a name keeps its number, also where the judged rows lacked it', () => {
  expect(classOf('cat', { 1: 'cat' })).toEqual({ number: 1, text: 'cat' })
  expect(classOf('emu', { 1: 'cat' })).toEqual(classOf('emu', {}))
  expect([classOf(7, {}), classOf(null, {})]).toEqual([{ number: 7, text: '7' }, null])
})

test('an object without a box leaves the others in their places', () => {
  const { shape, bytes } = tensorOfObjects([null, [1, 2, 3, 4]])!
  expect([shape, [...new Float64Array(bytes.buffer)]]).toEqual([
    [2, 4],
    [NaN, NaN, NaN, NaN, 1, 2, 3, 4],
  ])
})
