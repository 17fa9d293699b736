import { readFileSync } from 'node:fs'
import * as arrow from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import { blobAt, using } from '../../test/datasets.ts'
import { fixture } from '../../test/paths.ts'
import { openSource } from '../cli/open-source.ts'
import { inspect } from '../jobs/inspect/inspect.ts'
import { openCollection } from './collection.ts'
import { shardOf } from './shard-of.ts'
import { openMember } from './open.ts'

const shard = readFileSync(fixture('encodings/ray_block_2.parquet'))
const named = (...names: string[]) => Object.fromEntries(names.map((name) => [name, shard]))
const located = (files) => Object.entries(files).map(([name, content]) => blobAt(name, content))
const namesOf = (locations) => locations.map(({ name }) => name)
const collect = (files) => openCollection(located(files), { openSource }, {})
const labels = async (files) =>
  (await collect(files)).members.map(({ config, split, shards }) => `${config} ${split} ${shards.length}`)
const infoOf = (files) => using(located(files), {}, ({ info }) => info)
const column = (files, name) =>
  using(located(files), {}, async (dataset) => (await inspect(dataset, { head: 99 }, {})).head.map((row) => row[name]))
const state = (...names: string[]) => JSON.stringify({ _data_files: names.map((filename) => ({ filename })) })

function stream(columns, features?) {
  const table = new arrow.Table(columns)
  if (features) table.schema.metadata.set('huggingface', JSON.stringify({ info: { features } }))
  return arrow.tableToIPC(table)
}

describe('configs and splits', () => {
  test.each([
    [
      ['en/train/0000.parquet', 'fr/train/0000.parquet'],
      ['en train 1', 'fr train 1'],
    ],
    [
      ['en/train-0.parquet', 'en/train-1.parquet', 'en/test.parquet', 'fr/train.parquet'],
      ['en test 1', 'en train 2', 'fr train 1'],
    ],
    [
      ['train/en/0.parquet', 'train/fr/0.parquet', 'val/en/0.parquet'],
      ['null train 2', 'null val 1'],
    ],
    [
      ['data/test_hard-00000-of-00001.parquet', 'data/extra-00000-of-00001.parquet'],
      ['null extra 1', 'null test_hard 1'],
    ],
    [['day=1/train.parquet', 'day=2/train.parquet'], ['null train 2']],
    [['label=dev/0.parquet', 'label=ops/0.parquet'], ['null null 2']],
    [
      ['split=test/0.parquet', 'split=train/0.parquet'],
      ['null test 1', 'null train 1'],
    ],
    [['data/chunk-000/episode_0.parquet', 'data/chunk-001/episode_1.parquet'], ['null null 2']],
  ])('%j, with or without the folder that holds them', async (names, expected) => {
    expect(await labels(named(...names))).toEqual(expected)
    expect(await labels(named(...names.map((name) => `my-training-data/${name}`)))).toEqual(expected)
  })

  const files = named('a/0.parquet', 'a/1.parquet', 'a/deep/2.parquet', 'b/0.parquet')
  const card = (configs: string) => ({ ...files, 'README.md': `\ufeff---\r\nconfigs:\r\n${configs}\r\n---\r\n# Title` })
  test.each([
    ['- {config_name: 2020.10, data_files: "a/**"}\n- {config_name: b, data_dir: b}', ['2020.10 train 3', 'b train 1']],
    [
      '- config_name: x\n  data_files:\n  - {split: one, path: a/*.parquet}\n  - {split: two, path: [./b/*, "**/2.*"]}',
      ['x one 2', 'x two 2'],
    ],
    [
      '- {config_name: all, data_files: "**"}\n- {config_name: a, data_dir: a}\n- {config_name: b, data_dir: b}',
      ['a train 3', 'b train 1'],
    ],
    ['- {config_name: sample, data_files: a/0.parquet}\n- {config_name: full, data_files: "**"}', ['full train 4']],
    ['- [not, closed', ['null null 4']],
  ])('a README with %j', async (configs, expected) => expect(await labels(card(configs))).toEqual(expected))

  test('a file that the README lists is missed', async () => {
    const { warnings } = await infoOf(card('- {config_name: x, data_files: ["**/*.parquet", c/0.parquet]}'))
    expect(warnings).toEqual([expect.stringContaining('c/0.parquet')])
  })

  test('a split with a missing shard does not block the others, and a missing split is named', async () => {
    const { members, sideFiles } = await collect({
      'dataset_dict.json': '{"splits": ["first", "second", "third"]}',
      'first/state.json': state('a.arrow', 'b.arrow'),
      'second/state.json': state('a.arrow'),
      ...named('first/a.arrow', 'second/a.arrow', 'second/cache-00ff.arrow'),
    })
    expect(members).toMatchObject([
      { name: 'first', split: 'first', error: expect.stringMatching(/b\.arrow.*missing/) },
      { name: 'second', split: 'second', error: null, warnings: [expect.stringContaining('"third"')] },
    ])
    expect(namesOf(sideFiles)).toEqual(['dataset_dict.json', 'first/state.json', 'second/state.json'])
    await expect(openMember(members[0], {}, { openSource }, {})).rejects.toThrow(/missing/)
    for (const member of [members[1], shardOf(members[0], 0)]) {
      const dataset = await openMember(member, {}, { openSource }, {})
      expect(dataset.info).toMatchObject({ name: member.name, rows: 2 })
      await dataset.close()
    }
  })
})

describe('class names', () => {
  const labelled = (...names: string[]) =>
    stream({ label: arrow.makeVector(Int32Array.of(0, 1)) }, { label: { _type: 'ClassLabel', names } })
  test('keep files apart', async () => {
    const files = {
      'a.arrow': labelled('cat', 'dog'),
      'b.arrow': labelled('cup', 'rocket'),
      'c.arrow': labelled('cat', 'dog'),
    }
    expect((await collect(files)).members.map(({ shards }) => namesOf(shards))).toEqual([
      ['a.arrow', 'c.arrow'],
      ['b.arrow'],
    ])
  })
  test('also within a list of structs', async () => {
    const objects = (...names: string[]) =>
      stream(
        { objects: arrow.vectorFromArray([[{ kind: 0 }]]) },
        { objects: [{ kind: { _type: 'ClassLabel', names } }] },
      )
    expect((await collect({ 'a.arrow': objects('cat'), 'b.arrow': objects('cup') })).members).toHaveLength(2)
  })
  test('are an error among numbered shards', () =>
    expect(
      infoOf({ 'a-0-of-2.arrow': labelled('cat', 'dog'), 'a-1-of-2.arrow': labelled('dog', 'cat') }),
    ).rejects.toThrow(/classes of "label"/))
})

test.each([
  [['t-00000-of-00003.parquet', 't-00002-of-00003.parquet'], /^1 of the 3 shards .* \(number 1\)/],
  [['t-2-of-3.parquet', 't-3-of-3.parquet'], /^1 of the 3 shards .* \(number 1\)/],
  [['t-1-of-3.parquet', 't-2-of-3.parquet'], /^1 of the 3 shards \S* is missing,/],
  [['folder/t-0-of-999999999999.parquet'], /\(number 1, 2, 3, 4, 5, …\)/],
  [['t-1-of-2.parquet', 't-2-of-2.parquet'], /^$/],
  [['t-0-of-3.parquet'], /^$/],
])('the missing shards of %j', async (names, message) =>
  expect((await infoOf(named(...names))).warnings.join()).toMatch(message),
)

test.each([
  [['7', '-2', '__HIVE_DEFAULT_PARTITION__'], 'int32', ['7', '-2', 'null']],
  [['7', '9007199254740993'], 'int64', ['7', '9007199254740993']],
  [['007', '8'], 'string', ['007', '8']],
  [['a%2Fb%20%C3%A9', '100%', 'x=y', ''], 'string', ['a/b é', '100%', 'x=y', '']],
])('the partitions %j are a column', async (values, type, expected) => {
  const files = named(...values.map((value, index) => `n=${index}/the%20key=${value}/0.parquet`))
  expect((await infoOf(files)).fields.at(-1)).toMatchObject({ name: 'the key', type })
  expect(await column(files, 'the key')).toEqual(expected.flatMap((text) => [text, text]))
})

describe('tables with a log', () => {
  const add = (path: string, more = {}) => ({ add: { path, ...more } })
  const delta = (commits, first = 0) => ({
    ...named('t/old.parquet', 't/k=a%3Ab/new.parquet', 't/_change_data/0.parquet'),
    ...Object.fromEntries(
      commits.map((actions, index) => [
        `t/_delta_log/${String(first + index).padStart(20, '0')}.json`,
        actions.map((action) => `${JSON.stringify(action)}\n`).join(''),
      ]),
    ),
  })
  test("only the files of Delta's latest version are read, and its log does not come along", async () => {
    const files = delta([[add('old.parquet')], [add('k=a%253Ab/new.parquet'), { remove: { path: 'old.parquet' } }]])
    const { members, sideFiles } = await collect(files)
    expect(members.map(({ shards }) => namesOf(shards))).toEqual([['t/k=a%3Ab/new.parquet']])
    expect(sideFiles).toEqual([])
    expect(await column(files, 'k')).toEqual(['a:b', 'a:b'])
  })
  test.each([
    [/Delta.*every commit/, delta([[add('old.parquet')]], 10)],
    [
      /Delta.*deletion vectors/,
      delta([[add('old.parquet', { deletionVector: {} }), { remove: { path: 'old.parquet' } }]]),
    ],
    [/Delta.*gone\.parquet/, delta([[add('old.parquet'), add('gone.parquet')]])],
    [/Delta.*partitions/, delta([[add('old.parquet', { partitionValues: { k: '1' } })]])],
    [/Delta.*names of its columns/, delta([[{ metaData: { configuration: { 'delta.columnMapping.mode': 'name' } } }]])],
    [/Delta.*no rows/, delta([[{ commitInfo: {} }]])],
    [/Iceberg/, { ...named('data/0.parquet', 'data/1.parquet'), 'metadata/00001-ab.metadata.json': '{}' }],
    [/Hudi/, named('ab-0_0-28-26_20240101120000123.parquet', 'ab-0_0-61-58_20240102120000123.parquet')],
  ])('refused with %s', (message, files) => expect(infoOf(files)).rejects.toThrow(message))
})

test('a shard whose column is all null is read with the type of its fellows', async () => {
  const nulls = arrow.vectorFromArray([null], new arrow.Null())
  const type = new arrow.FixedSizeList(2, new arrow.Field('item', new arrow.Uint8()))
  const files = {
    '0.arrow': stream({ x: nulls, id: arrow.makeVector(Int32Array.of(5)) }),
    '1.arrow': stream({ x: arrow.vectorFromArray([[1, 2]], type), id: nulls }),
  }
  expect(await infoOf(files)).toMatchObject({ columns: [{ name: 'x', shape: [2] }], fields: [{}, { type: 'int32' }] })
  expect([await column(files, 'x'), await column(files, 'id')]).toEqual([
    ['null', '[1, 2]'],
    ['5', 'null'],
  ])
})
