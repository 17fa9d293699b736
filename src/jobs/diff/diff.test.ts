import { readdirSync } from 'node:fs'
import { Int64, Table, tableToIPC, TimestampMillisecond, TimestampSecond, Utf8, vectorFromArray } from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import { blobAt, using } from '../../../test/datasets.ts'
import { npyBytes } from '../../../test/npy.ts'
import { fixture } from '../../../test/paths.ts'
import { random } from '../../../test/scenes.ts'
import { arrowFile } from '../../../test/tensor-files.ts'
import { isSame } from '../../core/diff/result.ts'
import { columnSentences, rowSentences } from '../../core/diff/sentences.ts'
import { bytesOf } from '../../core/tensor/dtype.ts'
import type { Member } from '../../dataset/collection.ts'
import { diffDatasets, type DiffOptions } from './diff.ts'
import { pairMembers } from './members.ts'

function diff(first: Uint8Array | string, second: Uint8Array | string, options: DiffOptions = {}) {
  const at = (file: Uint8Array | string) => (typeof file === 'string' ? file : [blobAt('file', file)])
  return using(at(first), {}, (a) =>
    using(at(second), {}, (b) =>
      diffDatasets({ a: { ...a, rules: [] }, b: { ...b, rules: [] } }, options, undefined, {}),
    ),
  )
}

const noise = (seed: number, length: number) => Float32Array.from({ length }, random(seed))
const vectors = (rows: ArrayLike<number>[]) => ({
  values: Float32Array.from(rows.flatMap((row) => Array.from(row))),
  shape: [rows[0].length],
})
/** Each row's values follow from its id. */
const keyed = (ids: number[]) =>
  arrowFile({ id: { values: Int32Array.from(ids) }, x: vectors(ids.map((id) => noise(id, 20))) })

describe('values', () => {
  // Five elements, so that both the kernel's pairs and its last one are met.
  test.each([0, 4])('the tolerance is numpy’s, and NaN equals only NaN, at element %i', async (at) => {
    const cases = [
      [NaN, NaN],
      [Infinity, Infinity],
      [0, -0],
      [100, 100.0009],
      [100, 100.0011],
      [0, 2e-8],
      [1, NaN],
      [Infinity, -Infinity],
      [Infinity, 1],
    ]
    const side = (index: number) =>
      arrowFile({ x: vectors(cases.map((pair, row) => noise(row, 5).with(at, pair[index]))) })
    const [column] = (await diff(side(0), side(1))).columns
    expect(column).toMatchObject({ verdict: 'different', rows: [4, 5, 6, 7, 8], fix: null, unmatched: 3 })
    expect(column.firstUnmatched).toEqual({ row: 6, index: [at], a: '1', b: 'NaN' })
    expect(column.worst).toEqual({ row: 4, index: [at], a: '100', b: '100.0011' })
  })

  test('integers that one float64 would hold are told apart, whatever the tolerance', async () => {
    const file = (last: bigint) => npyBytes('<i8', [2], bytesOf(BigInt64Array.of(5n, last)))
    const { columns } = await diff(file(2n ** 60n), file(2n ** 60n + 1n), { atol: 10 })
    expect(columns[0]).toMatchObject({ verdict: 'different', maxAbs: 1 })
  })

  test('a recipe that explains only a few rows is not given', async () => {
    const rows = Array.from({ length: 9 }, (_, row) => noise(row, 20))
    const changed = rows.map((values, row) => (row < 4 ? values.toReversed() : noise(99 + row, 20)))
    const [column] = (await diff(arrowFile({ x: vectors(rows) }), arrowFile({ x: vectors(changed) }))).columns
    expect([column.fix, column.rows.length]).toEqual([null, 9])
  })

  test('three lively rows among thousands of blank ones show the recipe', async () => {
    const rows = Array.from({ length: 5000 }, (_, row) => (row % 1700 === 999 ? noise(row, 20) : new Float32Array(20)))
    const result = await diff(
      arrowFile({ x: vectors(rows) }),
      arrowFile({ x: vectors(rows.map((row) => row.toReversed())) }),
    )
    expect(result.columns[0]).toMatchObject({ verdict: 'explained', fix: { flip: [0] } })
  })

  test('a layout is named as the nearest where the last digits differ too, but is not called a fix', async () => {
    const values = noise(1, 36)
    const turned = values.map((_, at) => values[(at % 6) * 6 + Math.floor(at / 6)] + 1.5e-4 * Math.sin(at * at))
    const files = [values, turned].map((each) => arrowFile({ x: { values: each, shape: [6, 6], names: 'HW' } }))
    const result = await diff(files[0], files[1])
    expect(result.columns[0]).toMatchObject({
      verdict: 'different',
      fix: null,
      nearest: { recipe: { to: ['W', 'H'] } },
    })
    expect(columnSentences(result.columns[0], result).at(-1)).toBe('To accept that, add --atol 2e-4.')
    expect((await diff(files[0], files[1], { atol: 2e-4 })).columns[0].verdict).toBe('explained')
  })

  test('where a layer is both turned and wrong, its errors are those of the nearest order', async () => {
    const values = noise(1, 18)
    // transpose(2, 1, 0) of 2 × 3 × 3. The order 1, 2, 0 gives the same shape.
    const turned = values.map((_, at) => values[(at % 2) * 9 + (Math.floor(at / 2) % 3) * 3 + Math.floor(at / 6)])
    turned[7] += 0.5
    const result = await diff(
      arrowFile({ x: { values, shape: [2, 3, 3] } }),
      arrowFile({ x: { values: turned, shape: [3, 3, 2] } }),
    )
    const [column] = result.columns
    expect(column).toMatchObject({ verdict: 'different', fix: null, maxAbs: null })
    expect(column.nearest).toMatchObject({ recipe: { to: [2, 1, 0] }, isNear: false, worst: { index: [1, 0, 1] } })
    expect(columnSentences(column, result).at(-1)).toMatch(/largest difference is 0\.5 at \[1, 0, 1\]/)
  })

  test('a row that cannot be read is not called equal, even to itself', async () => {
    const file = fixture('corpus/bad_column_ragged_list.parquet')
    const result = await diff(file, file)
    const [column] = result.columns.filter(({ verdict }) => verdict === 'different')
    expect(columnSentences(column, result)).toEqual(['B is A, except row 3.', 'Neither side can be read in row 3.'])
  })

  test('every valid file of the corpus equals itself', async () => {
    const names = readdirSync(fixture('corpus')).filter((name) => !/^invalid|^bad|\.json$|\.md$/.test(name))
    for (const name of names) {
      const result = await diff(fixture(`corpus/${name}`), fixture(`corpus/${name}`))
      expect([name, result.columns.filter(({ verdict }) => verdict !== 'equal'), result.fields]).toEqual([name, [], []])
      expect(isSame(result)).toBe(result.unread.length === 0)
    }
  })
})

describe('rows', () => {
  test('by place, those after a dropped row merely moved, and the key is suggested', async () => {
    const result = await diff(keyed([0, 1, 2, 3, 4, 5]), keyed([0, 1, 3, 4, 5]))
    expect(result.columns[0]).toMatchObject({ verdict: 'different', rows: [2, 3, 4], moved: [3, 4] })
    expect(rowSentences(result)).toEqual([
      'A has 6 rows, and B has 5.',
      'B has the values of id at other places. To pair rows by it, add --key id.',
    ])
  })

  test('by key, order does not count, and rows on one side and repeated keys are told', async () => {
    expect(isSame(await diff(keyed([1, 2, 3]), keyed([3, 1, 2]), { key: 'id' }))).toBe(true)
    const result = await diff(keyed([7, 1, 2, 2, 3]), keyed([3, 2, 9, 1, 2]), { key: 'id' })
    expect(result.pairs).toMatchObject({ count: 4, unpaired: [[0], [2]], repeated: [[3], [4]] })
    expect([result.columns[0].verdict, isSame(result)]).toEqual(['equal', false])
    await expect(diff(keyed([1]), keyed([1]), { key: 'x' })).rejects.toThrow('no ordinary column "x"')
  })

  test('nothing is called equal where no row has a partner', async () => {
    expect((await diff(keyed([1, 2]), keyed([3, 4]), { key: 'id' })).columns[0].verdict).toBe('different')
  })
})

describe('columns', () => {
  test('ordinary ones are compared by value, to the end of a long text', async () => {
    const long = 'a'.repeat(999)
    const a = new Table({
      count: vectorFromArray([1, null]),
      time: vectorFromArray([1000, 2000], new TimestampSecond()),
      word: vectorFromArray(['x', 'y']),
      text: vectorFromArray(['', `${long}b`], new Utf8()),
      gone: vectorFromArray([1, 2]),
    })
    const b = new Table({
      count: vectorFromArray([1n, null], new Int64()),
      time: vectorFromArray([1000, 2000], new TimestampMillisecond()),
      word: vectorFromArray(['x', 'y'], new Utf8()),
      text: vectorFromArray([null, `${long}c`], new Utf8()),
    })
    expect((await diff(tableToIPC(a), tableToIPC(b))).fields).toMatchObject([
      { name: 'text', rows: [0, 1] },
      { name: 'gone', only: 'a' },
    ])
  })

  test('they pair by name, as they are told to, or where each side has one', async () => {
    const x = vectors([noise(1, 8)])
    const pairs = async (a: string[], b: string[], columns?: string[]) => {
      const [first, second] = [a, b].map((names) => arrowFile(Object.fromEntries(names.map((name) => [name, x]))))
      return (await diff(first, second, { columns })).columns.map(
        (each) => `${each.name} ${each.nameInB} ${each.verdict}`,
      )
    }
    expect(await pairs(['p'], ['q'])).toEqual(['p q equal'])
    expect(await pairs(['p', 'r'], ['q', 'r'])).toEqual(['p p only-a', 'r r equal', 'q q only-b'])
    expect(await pairs(['p=1', 'r'], ['q', 'r'], ['p=1=q'])).toEqual(['p=1 q equal'])
    expect(await pairs(['a.w', 'a.b'], ['a.w', 'c.w'], ['*.w'])).toEqual(['a.w a.w equal', 'c.w c.w only-b'])
    expect(await pairs(['p', 'q'], ['p', 'q'], ['p=q', '*'])).toEqual(['p q equal', 'q q only-a', 'p p only-b'])
    expect(await pairs(['net.z', 'net.y', 'net.x', 'adam.z'], ['x', 'z', 'w'], ['net.*=*'])).toEqual([
      'net.z z equal',
      'net.y net.y only-a',
      'net.x x equal',
      'w w only-b',
    ])
  })

  test('a prefix that one side adds is suggested, and never assumed', async () => {
    const x = vectors([noise(1, 8)])
    const files = [arrowFile({ 'l.w': x, 'l.b': x }), arrowFile({ 'module.l.b': x, 'module.l.w': x })]
    const result = await diff(files[0], files[1])
    expect(result.columns.map(({ verdict }) => verdict)).toEqual(['only-a', 'only-a', 'only-b', 'only-b'])
    expect(rowSentences(result)).toEqual([`2 names differ only by a prefix. To pair them, add --column '*=module.*'.`])
    expect(isSame(await diff(files[0], files[1], { columns: ['*=module.*'] }))).toBe(true)
  })
})

test('folders pair split by split, whatever their containers and shards', () => {
  const members = (...names: [string, string | null][]) =>
    names.map(([name, split]) => ({ name, split, config: null }) as Member)
  const pairs = pairMembers(
    members(['train-*.parquet', 'train'], ['test.parquet', 'test'], ['extra.parquet', null]),
    members(['extra.arrow', null], ['train', 'train'], ['validation', 'validation']),
  )
  expect(pairs.map(({ a, b }) => [a?.name, b?.name])).toEqual([
    ['train-*.parquet', 'train'],
    ['test.parquet', undefined],
    ['extra.parquet', 'extra.arrow'],
    [undefined, 'validation'],
  ])
})
