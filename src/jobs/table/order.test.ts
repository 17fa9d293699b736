import * as arrow from 'apache-arrow'
import { expect, test } from 'vitest'
import { blobAt, using } from '../../../test/datasets.ts'
import { readCellTexts } from './cell-texts.ts'
import { tableFields } from './fields.ts'
import { queryOrder } from './order.ts'
import { EVERY_ROW } from './query.ts'

const label = { _type: 'ClassLabel', names: ['Coat', 'Sneaker', 'Ankle boot'] }
const features = { label, tags: { _type: 'List', feature: label }, objects: [{ kind: label }] }
const item = (type) => new arrow.List(new arrow.Field('item', type, true))

const TIMES = ['2024-03-31T23:30:00Z', '2024-03-31T23:30:00.5Z', '2024-03-31T23:30:59Z', '2024-01-31T23:30:00Z']

function category(names, indices) {
  const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8(), null, true)
  const dictionary = arrow.vectorFromArray(names, new arrow.Utf8())
  return arrow.makeVector(arrow.makeData({ type, dictionary, data: Int8Array.from(indices), length: indices.length }))
}

function shard(name, size) {
  const table = new arrow.Table({
    label: arrow.makeVector(Int32Array.of(1, 0, 2, 1)),
    tags: arrow.vectorFromArray([[1, 2], [0], [], [...Array(200).fill(1), 0]], item(new arrow.Int32())),
    objects: arrow.vectorFromArray(
      [[{ kind: 2 }], [], [], []],
      item(new arrow.Struct([new arrow.Field('kind', new arrow.Int32())])),
    ),
    took: arrow.vectorFromArray([500n, 90_000n, 5_400_000n, -1000n], new arrow.DurationMillisecond()),
    at: arrow.vectorFromArray(TIMES.map(Date.parse), new arrow.TimestampMillisecond('Europe/Berlin')),
    size,
  })
  table.schema.metadata.set('huggingface', JSON.stringify({ info: { features } }))
  return blobAt(name, arrow.tableToIPC(table, 'file'))
}

const first = shard('part-0.arrow', category(['small', 'medium', 'large'], [2, 0, 1, 0]))
const listed = (query, files = [first]) =>
  using(files, {}, async (dataset) => [...(await queryOrder(dataset, { ...EVERY_ROW, ...query }, {}))])
const passing = (...filters) =>
  listed({ filters: filters.map(([field, operator, text]) => ({ field, operator, text })) })

test.each([
  ['label', '=', 'Sneaker', [0, 3]],
  ['label', '=', ' sneaker ', [0, 3]],
  ['label', '=', '1', [0, 3]],
  ['label', '=', '2 Ankle boot', [2]],
  ['label', '≠', 'Coat', [0, 2, 3]],
  ['label', 'contains', 'neak', [0, 3]],
  ['took', '=', '1m 30s', [1]],
  ['took', '≥', '1.5 min', [1, 2]],
  ['took', '=', '0 days 01:30:00', [2]],
  ['took', '>', '499999us', [0, 1, 2]],
  ['took', '=', '-1s', [3]],
  ['took', '<', '0', [3]],
  ['size', '>', 'small', [0, 2]],
  ['size', '≤', 'medium', [1, 2, 3]],
  ['size', '=', 'large', [0]],
  ['tags', 'contains', 'coat', [1, 3]],
  ['at', '=', '2024-04-01 01:30:00+02:00', [0, 1]],
  ['at', '=', '2024-04-01 01:30:00.500+02:00', [1]],
  ['at', '=', '2024-03-31T23:30Z', [0, 1, 2]],
  ['at', '>', '2024-03-31 18:30:00-05:00', [2]],
  ['at', '>', '2024-03-31 18:30:00-0500', [2]],
  ['at', '<', '2024-03-31 23:30 UTC', [3]],
  ['at', '=', '2024-02', [3]],
])('%s %s %j compares what is shown', async (field, operator, text, rows) => {
  expect(await passing([field, operator, text])).toEqual(rows)
})

test.each([
  ['label', '=', 'Hat', /no value "Hat".*Coat, Sneaker/],
  ['took', '>', '90', /with its unit/],
  ['took', '>', '1h 30', /with its unit/],
  ['tags', '=', 'Coat', /with "contains"/],
  ['at', '=', '2024-02-31', /no date 2024-02-31/],
  ['at', '=', '2024-13', /no date 2024-13/],
  ['at', '>', '2024-04-01 25:00', /holds times/],
  ['lable', '=', '1', /Choose among "label"/],
  ['size', '>', 'huge', /small, medium, large/],
])('%s %s %j says what to type', (field, operator, text, message) =>
  expect(passing([field, operator, text])).rejects.toThrow(message),
)

test('filters combine', async () => {
  expect(await passing(['label', '=', 'Sneaker'], ['took', '>', '0'])).toEqual([0])
})

test('an ordered category sorts in its own order, also where a shard lacks a value', async () => {
  const sort = { field: 'size', descending: false }
  expect(await listed({ sort })).toEqual([1, 3, 2, 0])
  const files = [shard('part-0.arrow', category(['small', 'large'], [1, 0, 1, 0])), { ...first, name: 'part-1.arrow' }]
  expect(await listed({ sort }, files)).toEqual([1, 3, 5, 7, 6, 0, 2, 4])
})

test('class labels show their names, in lists and structs too', () =>
  using([first], {}, async (dataset) => {
    const fields = await tableFields(dataset, {})
    const text = async (name) =>
      (
        await readCellTexts(
          dataset,
          fields.findLast((field) => field.name === name),
          [0],
          {},
        )
      ).get(0).text
    expect(await text('label')).toBe('1 Sneaker')
    expect(await text('tags')).toBe('1 Sneaker, 2 Ankle boot')
    expect(await text('objects')).toBe('[{kind: 2 Ankle boot}]')
  }))
