import { readFileSync } from 'node:fs'
import { Field, Schema, Uint8 } from 'apache-arrow'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fixture } from '../../../test/paths.ts'
import type { ArrayData } from '../arrow/array.ts'
import { cellText } from '../arrow/cell-text.ts'
import { concatArrays, concatBytes } from '../arrow/concat.ts'
import { metadataBytes } from '../arrow/metadata.ts'
import { sliceArray } from '../arrow/slice.ts'
import { takeRows } from '../arrow/take.ts'
import { memorySource } from '../sources/source.ts'
import type { Codec } from '../table.ts'
import { openIpc } from './open.ts'
import { createIpcFileWriter, createIpcStreamWriter } from './writer.ts'

const load = (name: string) => new Uint8Array(readFileSync(fixture(`ipc/${name}`)))
const open = (bytes: Uint8Array) => openIpc(memorySource(bytes), {})
const expected: Record<string, string[]> = JSON.parse(readFileSync(fixture('ipc/types.json'), 'utf8'))
const texts = (array: ArrayData, field?: Field) =>
  Array.from({ length: array.length }, (_, row) => cellText(array, row, field))
const range = fc.tuple(fc.nat(12), fc.nat(12)).map((ends) => ends.sort((a, b) => a - b))

async function expectEveryType(bytes: Uint8Array) {
  const table = await open(bytes)
  expect(table.schema.names).toEqual(Object.keys(expected))
  expect([...metadataBytes(table.schema.metadata.get('pickle')!)]).toEqual([0x80, 0x05, 0xff, 0x2e])
  const property = fc.asyncProperty(range, async ([start, end]) => {
    for (const [index, field] of table.schema.fields.entries())
      expect(texts(await table.read([index], start, end, {}), field)).toEqual(expected[field.name].slice(start, end))
  })
  await fc.assert(property, { numRuns: 25, examples: [[[0, 12]]] })
}

async function write(create: typeof createIpcFileWriter, schema: Schema, codec: Codec, batches: ArrayData[][]) {
  const writer = await create(schema, codec)
  const chunks = [...writer.begin()]
  for (const columns of batches) chunks.push(...writer.append(await writer.encode(columns, {})))
  return concatBytes([...chunks, ...(await writer.finish())])
}

describe('reading', () => {
  test.each(['types.arrow', 'types-lz4.arrow', 'types-zstd.arrows', 'types-legacy.arrows'])('any range of %s', (name) =>
    expectEveryType(load(name)),
  )

  test('a stream with no end marker', () => expectEveryType(load('types-zstd.arrows').subarray(0, -8)))

  test('dictionaries that grow and are replaced', async () => {
    expect(texts(await (await open(load('deltas.arrows'))).read([0], 0, 7, {})).join('')).toBe('ababczc')
  })

  test('a child of a null struct is null', async () => {
    const table = await open(load('types.arrow'))
    expect(texts(await table.read([table.schema.names.indexOf('struct'), 0], 0, 3, {}))).toEqual(['1', 'null', '2'])
  })

  test('refusals name their cause', async () => {
    await expect(open(load('types.arrow').subarray(0, -40))).rejects.toThrow('truncated')
    await expect(open(load('types-zstd.arrows').subarray(0, -40))).rejects.toThrow('truncated')
    await expect(open(metadataBytes('FEA1\0\0\0\0FEA1'))).rejects.toThrow('Feather V1')
  })

  test.each(['lz4', 'zstd'] as const)('overlapping and cancelled reads of a large %s buffer', async (codec) => {
    const values = new Uint8Array(20e6).map((_, index) => (index >> 9) + (index % 7))
    const column = { type: new Uint8(), length: values.length, validity: null, values, children: [] }
    const table = await open(
      await write(createIpcFileWriter, new Schema([new Field('x', column.type)]), codec, [[column]]),
    )
    const stop = new AbortController()
    const cancelled = table.read([0], 19e6, 20e6, { signal: stop.signal, onProgress: () => stop.abort() })
    const reads = [
      [19.9e6, 20e6],
      [5, 9],
      [1e6, 11e6],
      [18e6, 19e6],
    ].map(async ([start, end]) => {
      expect(Buffer.compare((await table.read([0], start, end, {})).values!, values.subarray(start, end))).toBe(0)
    })
    await Promise.all([expect(cancelled).rejects.toThrow('aborted'), ...reads])
  })
})

test('rows of every type can be sliced, taken and joined', async () => {
  const table = await open(load('types.arrow'))
  for (const [index, field] of table.schema.fields.entries()) {
    const [array, rows] = [await table.read([index], 0, 12, {}), expected[field.name]]
    const property = fc.property(range, fc.array(fc.integer({ min: -1, max: 11 })), ([start, end], picks) => {
      const joined = concatArrays([sliceArray(array, start, end), takeRows(array, picks)])
      expect(texts(joined, field)).toEqual([...rows.slice(start, end), ...picks.map((row) => rows[row] ?? 'null')])
    })
    fc.assert(property, { numRuns: 20 })
  }
})

test.each([
  ['file', 'none', createIpcFileWriter],
  ['file', 'zstd', createIpcFileWriter],
  ['stream', 'lz4', createIpcStreamWriter],
] as const)('every type is written to a %s with compression %s', async (_, codec, create) => {
  const table = await open(load('types.arrow'))
  const batch = (start: number, end: number) =>
    Promise.all(table.schema.fields.map((_, index) => table.read([index], start, end, {})))
  await expectEveryType(await write(create, table.schema, codec, [await batch(0, 1), await batch(1, 12)]))
})
