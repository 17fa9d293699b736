import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { blobAt, sha256, using } from '../../../test/datasets.ts'
import { readJsonLines } from '../../../test/jsonl.ts'
import { fixture } from '../../../test/paths.ts'
import { bytesOf, elementsOf } from '../../core/tensor/dtype.ts'
import { makeView } from '../../core/tensor/view.ts'
import { readTensor } from '../../dataset/rows.ts'
import { inspect } from '../../jobs/inspect/inspect.ts'
import { readView } from '../arrays/strided.ts'
import { memorySource } from '../sources/source.ts'

const expected = readJsonLines(fixture('torch/expected.jsonl'))
const inspected = (target, options = {}) => using(target, options, (dataset) => inspect(dataset, { sha256 }, {}))
const bytesOfFixture = (name: string) => readFileSync(fixture(`torch/${name}`))

test.each(expected)('$file has the values and strides that PyTorch loads', async ({ file, tensors }) => {
  const { format, columns } = await inspected(fixture(`torch/${file}`))
  expect(format).toBe('torch')
  expect(
    columns.map(({ name, dtype, strides, offset, rows: [row] }) => ({
      name,
      dtype,
      strides,
      offset,
      shape: row.logicalShape,
      sha256: row.logicalSha256,
    })),
  ).toEqual(tensors.map(({ rows: _rows, ...tensor }) => tensor))
})

test('rows are made of any view', async () => {
  const { columns } = await inspected(fixture('torch/views.pt'), { rowsAxis: 0 })
  const batches = expected[0].tensors.filter(({ shape }) => shape.length > 1 && shape[0] === 4)
  expect(columns.map(({ rows }) => rows.map((row) => row.logicalSha256))).toEqual(batches.map(({ rows }) => rows))
  expect(columns[1]).toMatchObject({ strides: [1, 18, 3], shape: [3, 5, 6], permutation: null })
})

test('what cannot be read is listed, and plain values are metadata', async () => {
  await using(fixture('torch/checkpoint.pt'), {}, async ({ info, shards }) => {
    const reasons = {
      complex: /view_as_real/,
      sparse: /to_dense/,
      float8: /float8_e4m3fn/,
      negated: /resolve_neg/,
      meta: /meta device/,
      args: /argparse\.Namespace.*never run/,
    }
    expect(info.badColumns).toEqual(
      Object.entries(reasons).map(([name, reason]) => ({ name, error: expect.stringMatching(reason) })),
    )
    expect(Object.fromEntries((await shards[0].open({})).table.schema.metadata)).toMatchObject({
      epoch: '3',
      betas: '[0.9, 0.999]',
      'like.0': 'torch.float16',
      'like.1': '[2, 3]',
      seed: '1180591620717411303424',
    })
  })
})

function rezipped(name: string, change: (members: Record<string, Uint8Array>) => void) {
  const members = unzipSync(bytesOfFixture(`${name}.pt`))
  change(members)
  return [blobAt('file', zipSync(members))]
}

const pickled = (text: string) => [blobAt('file', zipSync({ 'a/data.pkl': Buffer.from(`\x80\x02${text}`, 'latin1') }))]
const doubling = Array.from({ length: 40 }, () => 'q\0h\0\x86').join('')

test.each([
  [/legacy format/, () => fixture('torch/legacy.pt')],
  [/made by torch\.nn\.modules\.linear\.Linear.*state_dict/, () => fixture('torch/module.pt')],
  [/truncated/, () => [blobAt('file', bytesOfFixture('views.pt').subarray(0, 2000))]],
  [/checksum/, () => [blobAt('file', bytesOfFixture('views.pt').fill(1, 200, 201))]],
  [/ends too soon/, () => pickled('X\xff\xff\xff\x7f')],
  [/more than 64 levels/, () => pickled(`)${'\x85'.repeat(100_000)}.`)],
  [/holds itself/, () => pickled(']q\0h\0a.')],
  [/listing takes.*above the limit/, () => pickled(`X\0\0\x01\0${'x'.repeat(2 ** 16)}${doubling}.`)],
  [/limit of 4,194,304 instructions/, () => pickled('N0'.repeat(2 ** 21))],
])('a file is refused: %s', (message, target) => expect(inspected(target())).rejects.toThrow(message))

test('a storage that is short, missing or changed spoils only its tensors', async () => {
  const { columns, badColumns } = await inspected(
    rezipped('dtypes', (members) => {
      members['dtypes/data/0'] = new Uint8Array(5)
      delete members['dtypes/data/1']
    }),
  )
  expect(columns).toHaveLength(11)
  expect(badColumns.map(({ error }) => error).join()).toMatch(/needs 6 elements of a storage that has 5.*data\/1/)

  const bytes = bytesOfFixture('dtypes.pt')
  bytes[bytes.indexOf(Uint8Array.of(0, 25, 50, 75))] = 1
  expect((await inspected([blobAt('file', bytes)])).badColumns).toEqual([
    { name: 'int8', error: expect.stringMatching(/checksum/) },
  ])
})

test('a file from a big-endian machine has the same values', async () => {
  const big = rezipped('unsummed', (members) => {
    members['unsummed/byteorder'] = Buffer.from('big')
    members['unsummed/data/0'] = Buffer.from(members['unsummed/data/0']).swap32()
  })
  const { bytes } = await using(big, {}, (dataset) => readTensor(dataset, 'tensor', 0, {}))
  expect([...elementsOf('float32', bytes)]).toEqual([0, 1, 2, 3, 4, 5])
})

test('a thin view of a large storage is read in pieces', async () => {
  const storage = new Uint32Array(2 ** 22)
  for (let index = 0; index < storage.length; index++) storage[index] = index
  const whole = memorySource(bytesOf(storage))
  const read = (offset: number, length: number) => {
    expect(length).toBeLessThanOrEqual(2 ** 22)
    return whole.read(offset, length)
  }
  const dims = fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.noBias(fc.nat(450_000))), { maxLength: 3 })
  await fc.assert(
    fc.asyncProperty(dims, async (pairs) => {
      const view = makeView(
        'uint32',
        pairs.map(([size]) => size),
        pairs.map(([, stride]) => stride),
        7,
      )
      const offsets = pairs.reduce(
        (starts, [size, stride]) =>
          starts.flatMap((at) => Array.from({ length: size }, (_, step) => at + step * stride)),
        [7],
      )
      expect([...elementsOf('uint32', await readView({ ...whole, read }, view, {}))]).toEqual(offsets)
    }),
    { numRuns: 40 },
  )
})
