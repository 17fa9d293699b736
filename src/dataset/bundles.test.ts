import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { blobAt, sha256, using } from '../../test/datasets.ts'
import { fixture } from '../../test/paths.ts'
import { openSource } from '../cli/open-source.ts'
import { inspect } from '../jobs/inspect/inspect.ts'
import { openCollection } from './collection.ts'
import { readRuns, readTensor } from './rows.ts'

const PNG = readFileSync(fixture('images/RGB.png'))
const pictures = (...names: string[]) => names.map((name) => blobAt(name, PNG))
const headOf = (locations) => using(locations, {}, (dataset) => inspect(dataset, { head: 9 }, {}))

test('pictures in class folders are rows with a path and a label', async () => {
  const { format, head } = await headOf([
    ...pictures('pets/dog/10.png', 'pets/dog/2.PNG', 'pets/cat/test_1.png', 'pets/stray.png', 'pets/cat/._1.png'),
    blobAt('pets/README.md', 'Pets'),
  ])
  expect(format).toBe('images')
  expect(head.map(({ path, label }) => [path, label])).toEqual([
    ['cat/test_1.png', 'cat'],
    ['dog/2.PNG', 'dog'],
    ['dog/10.png', 'dog'],
    ['stray.png', 'null'],
  ])
})

test.each([[['a.png', 'b.png']], [['no suffix']], [['x/images/a.png', 'x/images/b.png']]])(
  '%j have no label',
  async (names) =>
    expect(await headOf(pictures(...names))).toMatchObject({ rows: names.length, fields: ['image', 'path'] }),
)

test.each([
  [
    ['train/bus/1.png', 'train/train/1.png', 'val/bus/1.png', 'val/train/1.png'],
    ['train', 'val'],
  ],
  [
    ['images/train2017/1.png', 'images/val2017/1.png'],
    ['train2017', 'val2017'],
  ],
  [['bus/1.png', 'train/1.png'], [null]],
  [['a/1.png', 'b/1.png', 'c/1.png', 'bullet_train/1.png', 'test_tube/1.png'], [null]],
])('%j have the splits %j', async (names, splits) => {
  const { members } = await openCollection(pictures(...names), { openSource }, {})
  expect(members.map(({ split }) => split)).toEqual(splits)
})

test('a damaged picture is an invalid row, also as the first', () =>
  using([blobAt('a.png', PNG.subarray(0, 40)), blobAt('b.jpg', ''), ...pictures('c.png')], {}, async (dataset) =>
    expect((await readRuns(dataset, 'image', 0, 3, {})).map(({ kind }) => kind)).toEqual([
      'invalid',
      'invalid',
      'tensors',
    ]),
  ))

test('many pictures are read across shards, and beside other data they are side files', async () => {
  const [one] = pictures('')
  const many = Array.from({ length: 4097 }, (_, index) => ({ ...one, name: `${index}.png` }))
  await using(many, {}, async (dataset) => {
    expect([dataset.info.rows, dataset.info.files, dataset.shards.length]).toEqual([4097, 4097, 2])
    expect(await readTensor(dataset, 'image', -1, {})).toEqual(await readTensor(dataset, 'image', 0, {}))
  })
  const array = blobAt('a.npy', readFileSync(fixture('corpus/npy_c_order.npy')))
  expect((await headOf([array, ...pictures('a.png', 'b.png')])).format).toBe('npy')
})

function safetensors(name: string, ...values: number[]) {
  const header = JSON.stringify({ [name]: { dtype: 'U8', shape: [values.length], data_offsets: [0, values.length] } })
  return Buffer.concat([Buffer.of(header.length, 0, 0, 0, 0, 0, 0, 0), Buffer.from(header), Buffer.from(values)])
}

const shards = (...contents: Uint8Array[]) =>
  contents.map((content, index) => blobAt(`model-0000${index + 1}-of-00003.safetensors`, content))

test("a model's shards are one row of all their tensors", async () => {
  await using(shards(safetensors('a', 1, 2), safetensors('b', 3)), {}, async (dataset) => {
    const { rows, columns } = await inspect(dataset, { sha256 }, {})
    expect([rows, ...columns.map((column) => [column.name, column.rows[0].sha256])]).toEqual([
      1,
      ['a', sha256(Buffer.of(1, 2))],
      ['b', sha256(Buffer.of(3))],
    ])
    expect(dataset.info).toMatchObject({ files: 2, warnings: [expect.stringMatching(/1 of the 3 shards/)] })
  })
  expect((await headOf(shards(safetensors('a', 1), safetensors('a', 2)))).rows).toBe(2)
  const cut = safetensors('c', 1).subarray(0, 20)
  await expect(headOf(shards(safetensors('a', 1), safetensors('b', 2), cut))).rejects.toThrow(/00003-of.*truncated/)
})
