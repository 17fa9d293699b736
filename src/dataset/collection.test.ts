import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { blobAt, using } from '../../test/datasets.ts'
import { fixture } from '../../test/paths.ts'
import { openSource } from '../cli/open-source.ts'
import { elementsOf } from '../core/tensor/dtype.ts'
import { npyHeader } from '../formats/arrays/npy-header.ts'
import { concatBytes } from '../formats/arrow/concat.ts'
import { openCollection } from './collection.ts'
import { openDataset, openMember, SeveralDatasetsError } from './open.ts'
import { readRuns, readTensor } from './rows.ts'

const read = (name: string) => readFileSync(fixture(name))
const [narrow, wide] = [read('encodings/ray_block_2.parquet'), read('encodings/ray_block_10.parquet')]
const stream = read('corpus/ipc_stream.arrows')
const state = (...names: string[]) => JSON.stringify({ _data_files: names.map((filename) => ({ filename })) })
const npy = (shape: number[], value = 0) =>
  concatBytes([npyHeader('uint8', shape), new Uint8Array(shape.reduce((a, b) => a * b)).fill(value)])
const located = (files) => Object.entries(files).map(([name, content]) => blobAt(name, content))
const namesOf = (locations) => locations.map(({ name }) => name)

async function groupsOf(files) {
  const { members: groups } = await openCollection(located(files), { openSource }, {})
  return Object.fromEntries(groups.map(({ name, shards, sideFiles }) => [name, [namesOf(shards), namesOf(sideFiles)]]))
}

test('a save_to_disk folder is one data set with running rows', () =>
  using(fixture('corpus/hf_save_to_disk'), {}, async (dataset) => {
    const shards = JSON.parse(read('corpus/manifest.json')).filter(({ file }) => file.startsWith('hf_save_to_disk'))
    expect(dataset.info).toMatchObject({ rows: shards[0].rows + shards[1].rows, files: 2 })
    expect(namesOf(dataset.sideFiles)).toEqual(['dataset_info.json', 'state.json'])
    const { name, rows } = shards[1].columns.at(-1)
    expect((await readTensor(dataset, name, shards[0].rows, {})).shape).toEqual(rows[0].shape)
  }))

test('the splits of a DatasetDict stay apart, without caches or shards of an earlier save', async () => {
  const groups = await groupsOf({
    'dataset_dict.json': '{}',
    'train/state.json': state('data-00000-of-00001.arrow'),
    'train/data-00000-of-00001.arrow': stream,
    'train/data-00000-of-00002.arrow': stream,
    'train/cache-0a1b2c3d4e5f6789.arrow': stream,
    'other/state.json': state('data-00000-of-00001.arrow'),
    'other/data-00000-of-00001.arrow': stream,
  })
  expect(groups).toEqual({
    other: [['other/data-00000-of-00001.arrow'], ['dataset_dict.json', 'other/state.json']],
    train: [['train/data-00000-of-00001.arrow'], ['dataset_dict.json', 'train/state.json']],
  })
})

test('a shard that state.json lists must be there', () =>
  expect(
    using(located({ 'state.json': state('a.arrow', 'b.arrow'), 'a.arrow': stream }), {}, () => {}),
  ).rejects.toThrow(/b\.arrow.*missing/))

test('splits and unrelated files are listed to choose from', async () => {
  const files = {
    'data/train-00001-of-00002.parquet': narrow,
    'data/train-00000-of-00002.parquet': narrow,
    'data/test-00000-of-00001.parquet': narrow,
    'extra.arrows': stream,
    'README.md': '# Cats',
  }
  const names = ['data/test-00000-of-00001.parquet', 'data/train-*-of-00002.parquet', 'extra.arrows']
  expect(Object.keys(await groupsOf(files))).toEqual(names)
  const opening = using(located(files), {}, () => {})
  await expect(opening).rejects.toThrow(SeveralDatasetsError)
  for (const name of names) await expect(opening).rejects.toThrow(name)
})

test("a partitioned folder is one data set, without Spark's checksums and summaries", async () => {
  const groups = await groupsOf({
    'day=10/part-0.snappy.parquet': narrow,
    'day=9/part-0.snappy.parquet': narrow,
    'day=9/.part-0.snappy.parquet.crc': 'crc',
    _SUCCESS: '',
    _metadata: narrow,
  })
  expect(Object.values(groups)).toEqual([
    [['day=9/part-0.snappy.parquet', 'day=10/part-0.snappy.parquet'], ['_SUCCESS']],
  ])
})

test("shards that differ in a tensor's fixed shape are one, in natural order", () =>
  using(located({ 'block_10.parquet': wide, 'block_2.parquet': narrow }), {}, async (dataset) => {
    expect(dataset.info.columns).toMatchObject([{ shape: null, uniformShape: [1, null] }])
    const runs = await readRuns(dataset, 'image', 1, 4, {})
    expect(runs.map(({ count, shape, bytes }) => [count, shape, bytes[0]])).toEqual([
      [1, [1, 2], 2],
      [2, [1, 3], 10],
    ])
  }))

test.each([
  ['truncated', narrow.subarray(0, 100)],
  ['Git LFS', read('corpus/invalid_lfs_pointer.parquet')],
  ['empty', ''],
])('a shard that is %s is not skipped', (term, content) => {
  const opening = using(located({ 'part-0.parquet': narrow, 'part-1.parquet': content }), {}, () => {})
  return expect(opening).rejects.toThrow(new RegExp(`part-1.parquet.*${term}`))
})

test('numbered shards that differ in a column are refused by its name', () => {
  const files = { 'a-0-of-2.parquet': narrow, 'a-1-of-2.parquet': read('corpus/hf_images.parquet') }
  return expect(using(located(files), {}, () => {})).rejects.toThrow(/differ.*a-0-of-2.parquet has "image"/)
})

test('arrays in C and in Fortran order are one row-major data set', () => {
  const files = {
    '1.npy': concatBytes([npyHeader('int16', [5, 2, 3]), new Uint8Array(60)]),
    '2.npy': read('encodings/fortran.npy'),
  }
  return using(located(files), {}, async (dataset) => {
    expect(dataset.info.columns).toMatchObject([{ shape: [5, 2, 3], permutation: null }])
    const { bytes } = await readTensor(dataset, 'array', 1, {})
    expect([...elementsOf('int16', bytes)]).toEqual([...Array(30).keys()])
  })
})

test('one file is a group whatever it holds, and many that hold no table are an error', async () => {
  const { members } = await openCollection(located({ 'notes.txt': 'Some words' }), { openSource }, {})
  await expect(openMember(members[0], {}, { openSource }, {})).rejects.toThrow(/plain text/)
  await expect(groupsOf({ 'notes.txt': 'Some words', 'data.bin': 'More words' })).rejects.toThrow(/None of the files/)
})

test('arrays stay apart by folder, and labels from pictures', async () => {
  const groups = await groupsOf({
    'images/1.npy': npy([2, 2, 3]),
    'images/2.npy': npy([2, 2]),
    'images/labels.npy': npy([2]),
    'masks/1.npy': npy([2, 2]),
  })
  expect(Object.keys(groups)).toEqual(['images/1.npy and 1 more', 'images/labels.npy', 'masks/1.npy'])
})

test('among many files, only long batches become rows unasked', async () => {
  const rowsOf = (shape) =>
    using(located({ '1.npy': npy(shape), '2.npy': npy(shape) }), { rowsAxis: 'auto' }, ({ info }) => info.rows)
  expect([await rowsOf([16, 8, 8, 3]), await rowsOf([200, 8, 8, 3])]).toEqual([2, 400])
})

test('thousands of files hold few handles, and none once closed', async () => {
  const locations = Array.from({ length: 2000 }, (_, index) => blobAt(`${index}.npy`, npy([2, 2], index % 256)))
  let [open, most] = [0, 0]
  const counting = async (location, context) => {
    const source = await openSource(location, context)
    let closed = false
    most = Math.max(most, ++open)
    return {
      length: source.length,
      read: (offset, length) => (closed ? Promise.reject(new Error('Read after close')) : source.read(offset, length)),
      close: async () => void ([closed, open] = [true, open - 1]),
    }
  }
  const dataset = await openDataset(locations.toReversed(), {}, { openSource: counting }, {})
  const early = await dataset.shards[1].open({})
  const runs = await readRuns(dataset, 'array', 0, 2000, {})
  expect(runs.map(({ bytes }) => bytes[0])).toEqual(locations.map((_, index) => index % 256))
  expect((await early.columns[0].read(0, 1, {}))[0].bytes[0]).toBe(1)
  await dataset.close()
  expect(most).toBeLessThan(40)
  expect(open).toBe(0)
}, 30_000)
