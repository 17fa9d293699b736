// That other libraries read these files is tested in interop/test_parquet.py.
import { readFileSync } from 'node:fs'
import { Field, FixedSizeList, Interval, IntervalUnit, List, Schema, Uint8 } from 'apache-arrow'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cells, counted, keysOf, openFixture, range, readFields } from '../../../test/parquet.ts'
import { fixture } from '../../../test/paths.ts'
import type { ArrayData } from '../arrow/array.ts'
import { concatBytes } from '../arrow/concat.ts'
import { openIpc } from '../ipc/open.ts'
import { memorySource } from '../sources/source.ts'
import type { Codec } from '../table.ts'
import { openParquet } from './open.ts'
import { createParquetWriter } from './writer.ts'

/** Each batch is encoded by a writer of its own, as in the pool. */
async function write(schema: Schema, codec: Codec, batches: ArrayData[][]) {
  const writer = await createParquetWriter(schema, codec)
  const parts = writer.begin()
  for (const batch of batches) {
    const encoded = await (await createParquetWriter(schema, codec)).encode(batch, {})
    parts.push(...writer.append(structuredClone(encoded)))
  }
  return concatBytes([...parts, ...(await writer.finish())])
}

function byteRows(values: Uint8Array, size: number, isFixed = true) {
  const item = new Field('item', new Uint8(), true)
  const type = isFixed ? new FixedSizeList(size, item) : new List(item)
  const length = values.length / size
  const offsets = isFixed ? undefined : Int32Array.from({ length: length + 1 }, (_, row) => row * size)
  const children = [{ type: item.type, length: values.length, validity: null, values, children: [] }]
  return {
    schema: new Schema([new Field('x', type, true)]),
    array: { type, length, validity: null, offsets, children },
  }
}

function noise(length: number) {
  let state = 1
  return new Uint8Array(length).map(() => (state = Math.imul(state, 1_664_525) + 1_013_904_223) >>> 24)
}

it('keeps every type, however the rows are batched', async () => {
  const table = await openIpc(memorySource(readFileSync(fixture('parquet/expected.arrow'))), {})
  const codecs = fc.constantFrom<Codec>('none', 'snappy', 'zstd', 'gzip', 'lz4')
  await fc.assert(
    fc.asyncProperty(range(table.rows), codecs, async ([first, second], codec) => {
      const cuts = [0, first, second, table.rows]
      const batches = await Promise.all([0, 1, 2].map((index) => readFields(table, cuts[index], cuts[index + 1])))
      const result = await openParquet(memorySource(await write(table.schema, codec, batches)), {})
      expect(await keysOf(result, 0, result.rows)).toEqual(await keysOf(table, 0, table.rows))
    }),
    { numRuns: 15 },
  )
})

it('keeps any mixture of runs and noise', () => {
  const runs = fc.array(fc.tuple(fc.nat(255), fc.integer({ min: 1, max: 40 })), { minLength: 1, size: 'large' })
  return fc.assert(
    fc.asyncProperty(runs, async (pairs) => {
      const values = Uint8Array.from(pairs.flatMap(([value, count]) => Array(count).fill(value)))
      const { schema, array } = byteRows(values, values.length)
      const table = await openParquet(memorySource(await write(schema, 'none', [[array]])), {})
      expect(Buffer.compare((await table.read([0], 0, 1, {})).children[0].values!, values)).toBe(0)
    }),
  )
})

it('writes INT96 again where it read it', async () => {
  const table = await openFixture('int96')
  const bytes = await write(table.schema, 'none', [await readFields(table, 0, 2)])
  // Midnight of 9999-12-31, which is Julian day 5,373,484.
  expect(Buffer.from(bytes).includes(Buffer.from(Uint32Array.of(0, 0, 5_373_484).buffer))).toBe(true)
  expect(await cells(await openParquet(memorySource(bytes), {}), [0])).toEqual(await cells(table, [0]))
})

it('names a column that Parquet cannot hold', async () => {
  const type = new List(new Field('item', new Interval(IntervalUnit.MONTH_DAY_NANO)))
  await expect(createParquetWriter(new Schema([new Field('waits', type)]), 'none')).rejects.toThrow('"waits"')
})

describe.each([true, false])('in a large chunk of lists (fixed: %s)', (isFixed) => {
  const size = 100_000
  const values = noise(120 * size)
  const { schema, array } = byteRows(values, size, isFixed)

  it('reads little more than a page for the last row', async () => {
    const source = counted(await write(schema, 'snappy', [[array]]))
    const row = await (await openParquet(source, {})).read([0], 119, 120, {})
    expect(Buffer.compare(row.children[0].values!, values.subarray(-size))).toBe(0)
    expect(source.bytes).toBeLessThan(1.2e6)
  })

  it('reads each page once in a pass', async () => {
    const source = counted(await write(schema, 'snappy', [[array]]))
    const table = await openParquet(source, {})
    for (let row = 0; row < 120; row += 24) await table.read([0], row, row + 24, {})
    expect(source.bytes).toBeLessThan(1.02 * source.length)
  })
})

it('places and finds rows beyond 4 GiB', async () => {
  const values = noise(2 ** 22)
  const { schema, array } = byteRows(values, 2 ** 20)
  const writer = await createParquetWriter(schema, 'none')
  const batch = await writer.encode([array], {})
  for (let index = 0; index < 1100; index++) writer.append(batch)
  const [group, tail] = [concatBytes(batch.chunks), concatBytes(await writer.finish())]
  // Only the last row group is real.
  const real = concatBytes([group, tail])
  const start = 4 + 1099 * group.length
  const source = {
    length: start + real.length,
    read: (at: number, size: number) => memorySource(real).read(at - start, size),
  }
  const row = await (await openParquet(source, {})).read([0], 4399, 4400, {})
  expect(start).toBeGreaterThan(2 ** 32)
  expect(Buffer.compare(row.children[0].values!, values.subarray(-(2 ** 20)))).toBe(0)
})
