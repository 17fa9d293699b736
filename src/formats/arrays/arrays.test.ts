import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { blobAt, using } from '../../../test/datasets.ts'
import { fixture } from '../../../test/paths.ts'
import { bytesOf, elementsOf } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { inspect } from '../../jobs/inspect/inspect.ts'
import { openTable } from '../containers.ts'
import { findColumns } from '../encodings/find-columns.ts'
import { readRuns, readTensor } from '../../dataset/rows.ts'
import { concatBytes } from '../arrow/concat.ts'
import { npyHeader } from './npy-header.ts'

const file = (name: string) => fixture(`encodings/${name}`)
const firstOf = (name: string) => using(file(name), {}, (dataset) => readTensor(dataset, 'array', 0, {}))

function fortranHeader(dtype, shape) {
  return Buffer.from(Buffer.from(npyHeader(dtype, shape)).toString('latin1').replace('False', 'True '), 'latin1')
}

/** A file of any length that holds zeros after its header, and counts what is read. */
function sparse(header: Uint8Array, length: number) {
  const source = {
    length: header.length + length,
    bytesRead: 0,
    async read(offset: number, count: number) {
      source.bytesRead += count
      const bytes = new Uint8Array(count)
      bytes.set(header.subarray(offset, offset + count))
      return bytes
    },
  }
  return source
}

async function openFile(source, options, context) {
  const table = await openTable(source, options, context)
  return { table, ...(await findColumns(table, context)) }
}

test.each(['version_2.npy', 'version_3.npy'])('%s opens', async (name) => {
  const { shape, bytes } = await firstOf(name)
  expect([shape, [...bytes]]).toEqual([
    [2, 3],
    [0, 1, 2, 3, 4, 5],
  ])
})

test('a scalar has no dimensions', async () => {
  const { shape, bytes } = await firstOf('scalar.npy')
  expect([shape, [...elementsOf('int16', bytes)]]).toEqual([[], [-2]])
})

test.each([
  ['scalar.npy', 'int16', []],
  ['bfloat16.npy', 'bfloat16', [2, 3]],
])('the header written for %s is that of numpy', async (name, dtype, shape) => {
  expect(Buffer.from(npyHeader(dtype, shape))).toEqual(readFileSync(file(name)).subarray(0, 128))
  expect((await firstOf(name)).dtype).toBe(dtype)
})

test.each(['object', 'complex', 'structured'])('%s arrays are refused by name', (kind) =>
  expect(firstOf(`${kind}.npy`)).rejects.toThrow(kind),
)

test('a row of a big-endian Fortran array is x[row]', () =>
  using(file('fortran.npy'), { rowsAxis: 0 }, async (dataset) => {
    const { shape, permutation, bytes } = await readTensor(dataset, 'array', 3, {})
    expect([dataset.info.rows, shape, permutation]).toEqual([5, [3, 2], [1, 0]])
    expect([...elementsOf('int16', bytes)]).toEqual([18, 21, 19, 22, 20, 23])
  }))

test('any range of rows of a Fortran array has its own elements', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(2, 7, 40_000),
      fc.integer({ min: 1, max: 40 }),
      fc.nat(),
      fc.nat(9),
      async (rows, width, seed, more) => {
        const stored = Uint32Array.from({ length: rows * width }, (_, index) => index)
        const [start, end] = [seed % rows, Math.min(rows, (seed % rows) + 1 + more)]
        const locations = [blobAt('x', concatBytes([fortranHeader('uint32', [rows, width]), bytesOf(stored)]))]
        const [run] = await using(locations, { rowsAxis: 0 }, (dataset) => readRuns(dataset, 'array', start, end, {}))
        const expected = Array.from(
          { length: (end - start) * width },
          (_, index) => start + Math.floor(index / width) + (index % width) * rows,
        )
        expect([...elementsOf('uint32', run.bytes)]).toEqual(expected)
      },
    ),
    { numRuns: 20 },
  ))

test("a batch's other arrays are its ordinary columns", () =>
  using(file('batch.npz'), { rowsAxis: 'auto' }, async (dataset) => {
    const { columns, head } = await inspect(dataset, { head: 3 }, {})
    expect([dataset.options.rowsAxis, dataset.info.rowsAxis]).toEqual([0, 'on'])
    expect(columns).toMatchObject([{ name: 'images', shape: [8, 8, 3], encoding: 'npz' }])
    expect(head.map(({ labels, names }) => [labels, names])).toEqual([
      ['7', 'cat'],
      ['8', ''],
      ['9', '猫🐈'],
    ])
    expect(head[1].pairs).toMatch(/c.*d/)
    expect((await readTensor(dataset, 'images', 1, {})).bytes[0]).toBe(192)
  }))

test('strings in Fortran order are listed in row-major order', () =>
  using(file('batch.npz'), {}, async (dataset) => {
    expect((await inspect(dataset, { head: 1 }, {})).head[0].pairs.replace(/\W/g, '')).toBe('abcdef')
  }))

test('arrays of another length are named, and can lead the rows themselves', async () => {
  await using(file('mixed_zip64.npz'), { rowsAxis: 0 }, ({ info }) => {
    expect(info.rows).toBe(4)
    expect(info.badColumns).toEqual([
      { name: 'notes', error: expect.stringContaining('pickled') },
      { name: 'x_test', error: expect.stringContaining('4 rows of "x_train"') },
    ])
  })
  await using(file('mixed_zip64.npz'), { rowsAxis: 0, rowsOf: 'x_test' }, async (dataset) => {
    expect([...(await readTensor(dataset, 'x_test', -1, {})).bytes]).toEqual([2, 3])
  })
})

test.each([
  [[64, 3, 32, 32], 'on'],
  [[60_000, 28, 28], 'on'],
  [[3, 224, 224], 'available'],
  [[224, 224, 3], 'available'],
  [[145, 145, 200], 'available'],
  [[1000, 768], 'available'],
  [[10_000_000, 768], 'on'],
])('shape %j starts with the rows axis %s', async (shape, rowsAxis) => {
  const source = sparse(
    npyHeader('uint8', shape),
    shape.reduce((a, b) => a * b),
  )
  expect((await openFile(source, { rowsAxis: 'auto' }, {})).table.arrays.rowsAxis).toBe(rowsAxis)
})

test('a 6 GB array is read by range, and says how where it is asked for whole', async () => {
  const source = sparse(npyHeader('uint8', [6_000_000, 1000]), 6e9)
  expect((await openFile(source, {}, {})).badColumns[0].error).toContain('--rows-axis 0')
  const { columns } = await openFile(source, { rowsAxis: 0 }, {})
  expect(await columns[0].read(5_999_999, 6_000_000, {})).toMatchObject([{ count: 1, shape: [1000] }])
  expect(source.bytesRead).toBeLessThan(10_000)
})

test('raw bytes above the size of a tensor come as rows', async () => {
  const { table, columns } = await openFile(sparse(new Uint8Array(), 2 ** 32 + 5), { raw: true }, {})
  expect(table.rows).toBe(65)
  expect(await columns[0].read(64, 65, {})).toMatchObject([{ shape: [5] }])
})

const WHOLE = [
  'encodings/fortran.npy',
  'encodings/batch.npz',
  'encodings/mixed_zip64.npz',
  'corpus/safetensors_dtypes.safetensors',
]

test.each(WHOLE)('%s cut short says so', async (name) => {
  const bytes = readFileSync(fixture(name))
  for (const length of [3, 11, 40, bytes.length >> 1, bytes.length - 30]) {
    await expect(using([blobAt('x', bytes.subarray(0, length))], {}, () => {})).rejects.toThrow(/truncated/)
  }
})

test.each(WHOLE)('%s with damaged bytes opens or is refused in plain words', (name) =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(1500), fc.nat(255)), { minLength: 1, maxLength: 3 }),
      fc.constantFrom(0, undefined),
      async (changes, rowsAxis) => {
        const bytes = new Uint8Array(readFileSync(fixture(name)))
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte
        const outcome = await using([blobAt('x', bytes)], { rowsAxis }, (dataset) =>
          inspect(dataset, { head: 2, sha256: () => '' }, {}),
        ).then(
          () => null,
          (error) => error,
        )
        if (outcome) expect(outcome).toBeInstanceOf(UserError)
      },
    ),
  ),
)
