import { readFileSync } from 'node:fs'
import { zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { blobAt, using } from '../../test/datasets.ts'
import { fixture } from '../../test/paths.ts'
import { allocateNew } from '../core/buffers/allocate.ts'
import { readRuns } from '../dataset/rows.ts'
import { listMembers, openMember } from './arrays/zip.ts'
import { inflatedSource } from './codecs/stream.ts'
import { memorySource } from './sources/source.ts'

const read = (name) => readFileSync(fixture(`checksums/${name}`))
const values = read('values.bin')

/** With one bit of one value flipped. Deflate recodes even noise, but then it fills the file. */
function flipped(file) {
  const found = file.lastIndexOf(values.subarray(2000, 2008))
  const at = found < 0 ? file.length >> 1 : found
  return file.with(at, file[at] ^ 16)
}

test.each([
  'page-v1.parquet',
  'page-v2.parquet',
  'dictionary.parquet',
  'gzip.parquet',
  'lz4.arrow',
  'stored.npz',
  'deflated.npz',
])('%s is read while whole, and fails its checksum with one bit flipped', async (name) => {
  const valuesOf = (file) =>
    using([blobAt(name, file)], {}, async (dataset) => {
      const runs = await readRuns(dataset, 'x', 0, dataset.info.rows, {})
      return Buffer.concat(runs.map((run) => run.bytes))
    })
  expect(await valuesOf(read(name))).toEqual(values)
  await expect(valuesOf(flipped(read(name)))).rejects.toThrow(/fails its checksum/)
})

describe.each([
  ['lz4-content', 'lz4-frame'],
  ['lz4-blocks', 'lz4-frame'],
  ['zstd', 'zstd'],
])('%s', (name, codec) => {
  const frame = read(`${name}.frame`)

  // Above 4 MiB, zstd is streamed.
  test.each([1, 1100])('is checked in the last of %i frames, also where padding is left unread', async (copies) => {
    const inflatedLength = copies * values.length
    const lastValues = (last) => {
      const bytes = Buffer.concat([...Array(copies - 1).fill(frame), last])
      const source = inflatedSource(memorySource(bytes), { codec, offset: 0, length: bytes.length, inflatedLength })
      return source.read(inflatedLength - values.length, values.length - 8)
    }
    expect(Buffer.from(await lastValues(frame))).toEqual(values.subarray(0, -8))
    await expect(lastValues(flipped(frame))).rejects.toThrow(/checksum/)
    await expect(lastValues(frame.subarray(0, -2))).rejects.toThrow(/truncated/)
  })
})

test.each([0, 6])('a zip member at level %i is checked by the thread that reads only its end', async (level) => {
  const whole = Buffer.concat([values, Buffer.alloc(2 ** 20)])
  const zip = Buffer.from(zipSync({ x: whole }, { level }))
  const endOf = async (file) => {
    const source = memorySource(file)
    const member = await openMember(source, (await listMembers(source, {}))[0], {})
    return member.read(whole.length - 4, 4, { allocate: allocateNew })
  }
  expect([...(await endOf(zip))]).toEqual([0, 0, 0, 0])
  // The directory's copy of the CRC-32 is 16 bytes into its entry.
  const at = zip.lastIndexOf('PK\x01\x02') + 16
  await expect(endOf(zip.with(at, zip[at] ^ 1))).rejects.toThrow(/checksum/)
})
