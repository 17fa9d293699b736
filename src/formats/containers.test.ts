import { readFileSync } from 'node:fs'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { blobAt, using } from '../../test/datasets.ts'
import { fixture } from '../../test/paths.ts'
import { readTensor } from '../dataset/rows.ts'
import { UnknownFormatError } from './unknown-format.ts'

const latin1 = (text: string) => Buffer.from(text, 'latin1')

test.each([
  ['HDF5', latin1('\x89HDF\r\n\x1a\n\0\0')],
  ['gzip', latin1('\x1f\x8b\x08\0\0\0\0\0')],
  ['Feather version 1', latin1('FEA1\0\0\0\0')],
  ['pickle', latin1('\x80\x04\x95\x10\0\0\0\0')],
  ['made by os.system', zipSync({ 'model/data.pkl': latin1('\x80\x02cos\nsystem\n)R.') })],
  ['no .npy', zipSync({ 'notes.txt': new Uint8Array(1) })],
  ['JSON', latin1('{"error": "gated"}')],
  ['XML', latin1('<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>')],
  ['plain text', latin1('id,label\n1,cat\n')],
  ['no known format', new Uint8Array(100)],
  ['no known format', new Uint8Array(100).fill(255)],
])('a file that is told by "%s" is named, and opens as raw bytes', async (term, bytes) => {
  const locations = [blobAt('data.parquet', bytes)]
  const opening = using(locations, {}, () => {})
  await expect(opening).rejects.toThrow(UnknownFormatError)
  await expect(opening).rejects.toThrow(term)
  const tensor = await using(locations, { raw: true }, (dataset) => readTensor(dataset, 'bytes', 0, {}))
  expect([tensor.shape, [...tensor.bytes]]).toEqual([[bytes.length], [...bytes]])
})

const messageOf = (bytes) =>
  using([blobAt('data', bytes)], {}, ({ info }) => info.badColumns[0].error).catch((error) => error.message)

test.each([
  'fixed_permuted.parquet',
  'fixed_dim_names.arrow',
  'ipc_stream.arrows',
  'npy_c_order.npy',
  'npz_stored.npz',
  'safetensors_dtypes.safetensors',
])('an empty or truncated %s gets a next step', async (name) => {
  const whole = readFileSync(fixture(`corpus/${name}`))
  for (const length of [0, 3, 11, 100, whole.length - 20])
    expect(await messageOf(whole.subarray(0, length))).toMatch(/(empty|truncated).*Download or copy the file again/)
})

test.each([
  Buffer.from('id,label\n1,cat\n'),
  Buffer.from('\ufeff"id";"label"\r\n1;"cat"\r\n'),
  Buffer.from('id, label\n1, cat\n'),
  Buffer.from('\ufeffid\tlabel\r\n1\tcat\r\n', 'utf16le'),
  Buffer.from('0.5,'.repeat(900)),
])('CSV gets a next step (%#)', async (bytes) => expect(await messageOf(bytes)).toMatch(/CSV\. Save it as Parquet/))

test('prose is not called CSV', async () =>
  expect(await messageOf(Buffer.from('Sorry, that file is gone.\n'))).toMatch(/plain text\. Stridescope opens/))
