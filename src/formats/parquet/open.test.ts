import { readdirSync, readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cells, counted, keysOf, openFixture, range } from '../../../test/parquet.ts'
import { fixture, hasShared, shared } from '../../../test/paths.ts'
import { UserError } from '../../core/errors.ts'
import { typeName } from '../arrow/type-name.ts'
import { openIpc } from '../ipc/open.ts'
import { memorySource } from '../sources/source.ts'
import { openParquet } from './open.ts'

const expected = await openIpc(memorySource(readFileSync(fixture('parquet/expected.arrow'))), {})

describe.each(['groups', 'plain', 'fallback', 'v2'])("pyarrow's %s file", (name) => {
  it('has the types that were written', async () => {
    const { schema } = await openFixture(name)
    expect(schema.fields.map((field) => typeName(field.type))).toEqual(
      expected.schema.fields.map((field) => typeName(field.type)),
    )
  })

  it('gives any ranges of rows, also at once', () =>
    fc.assert(
      fc.asyncProperty(fc.array(range(expected.rows), { minLength: 1, maxLength: 3 }), async (ranges) => {
        const table = await openFixture(name)
        const actual = await Promise.all(ranges.map(([start, end]) => keysOf(table, start, end)))
        expect(actual).toEqual(await Promise.all(ranges.map(([start, end]) => keysOf(expected, start, end))))
      }),
      { numRuns: 15 },
    ))

  it('blames the file for any damage', () => {
    const bytes = readFileSync(fixture(`parquet/${name}.parquet`))
    const change = fc.tuple(fc.nat(bytes.length - 1), fc.nat(255))
    return fc.assert(
      fc.asyncProperty(fc.noBias(fc.array(change, { minLength: 1, maxLength: 4 })), async (changes) => {
        const damaged = new Uint8Array(bytes)
        for (const [at, byte] of changes) damaged[at] = byte
        const readAll = async () => {
          const table = await openParquet(memorySource(damaged), {})
          for (const index of table.schema.fields.keys()) await table.read([index], 0, table.rows, {})
        }
        await readAll().catch((error) => expect(error, error.stack).toBeInstanceOf(UserError))
      }),
      { numRuns: 60 },
    )
  })
})

it('shows a field as null where a struct above it is', async () => {
  const index = expected.schema.fields.findIndex((field) => field.name === 'struct')
  expect(await cells(await openFixture('v2'), [index, 0])).toEqual(await cells(expected, [index, 0]))
})

it('reads null and empty fixed-size lists', async () => {
  const table = await openFixture('fixed_lists')
  expect(await cells(table, [0])).toEqual(['[1, 2]', 'null', '[3, 4]'])
  expect((await table.read([0], 0, 3, {})).children[0].length).toBe(6)
  expect(await cells(table, [1])).toEqual(['[]', 'null', '[]'])
})

it("passes over the levels that fill DuckDB's null arrays", async () => {
  expect(await cells(await openFixture('duckdb_nulls'), [0])).toEqual(['[[1, 2], [3, 4]]', 'null', '[null, [5, 6]]'])
})

it('takes from a stale schema only what fits, and never regroups rows', async () => {
  const table = await openFixture('stale_schema')
  expect(typeName(table.schema.fields[1].type)).toBe('string')
  await expect(table.read([0], 0, 3, {})).rejects.toThrow('Row 1 has a list of 1 element, but its type declares 2')
  await expect(table.read([0], 2, 3, {})).rejects.toThrow('Row 2 has a list of 3 elements')
})

it('reads INT96 timestamps beyond the years of nanoseconds', async () => {
  const texts = await cells(await openFixture('int96'), [0])
  expect(texts.map((text) => text.slice(0, 10))).toEqual(['9999-12-31', '0001-01-01'])
})

it('lets a read finish the work of one that was cancelled', async () => {
  const source = counted(readFileSync(fixture('parquet/plain.parquet')))
  const table = await openParquet(source, {})
  const controller = new AbortController()
  source.onRead = () => controller.abort()
  const [first, second] = await Promise.allSettled([
    keysOf(table, 30, 40, { signal: controller.signal }),
    keysOf(table, 30, 40),
  ])
  expect(first.status).toBe('rejected')
  expect(second).toEqual({ status: 'fulfilled', value: await keysOf(expected, 30, 40) })
})

it.each([
  ['PAR1 and no more', 'truncated'],
  ['PARE\0\0\0\0\0\0\0\0PARE', 'encrypted'],
  ['PAR1\0\0\0\0zzzzPAR1', 'damaged'],
])('refuses %j', async (text, cause) => {
  await expect(openParquet(memorySource(Buffer.from(text)), {})).rejects.toThrow(cause)
})

it.skipIf(!hasShared)('reads the shared files the same whole as in pieces', async () => {
  const names = readdirSync(shared(''), { recursive: true, encoding: 'utf8' })
  const paths = names.filter((name) => name.endsWith('.parquet') && !/invalid_|name_wrong/.test(name))
  expect(paths.length).toBeGreaterThan(100)
  for (const path of paths) {
    const open = () => openParquet(memorySource(readFileSync(shared(path))), {})
    const [whole, pieces] = [await open(), await open()]
    const start = Math.max(whole.rows - 2, 0)
    const all = await keysOf(whole, Math.max(start - 3, 0), whole.rows)
    const tail = all.map((column) => column.slice(start - whole.rows))
    for (const index of whole.schema.fields.keys())
      expect((await whole.read([index], 0, whole.rows, {})).length, path).toBe(whole.rows)
    expect(await keysOf(pieces, start, whole.rows), path).toEqual(tail)
  }
})
