import { readFileSync } from 'node:fs'
import { constants, deflateRawSync, gunzipSync, gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { decompressLz4Raw } from 'hyparquet-compressors'
import { snappyUncompress } from 'hyparquet/src/snappy.js'
import { describe, expect, test } from 'vitest'
import { fixture } from '../../../test/paths.ts'
import { random } from '../../../test/scenes.ts'
import { UserError } from '../../core/errors.ts'
import { memorySource } from '../sources/source.ts'
import { loadCompressor, loadDecompressor } from './index.ts'
import { decodeSparse } from './snappy-elements.ts'
import { inflatedSource, loadLz4FrameCompressor } from './stream.ts'

const packed = (suffix) => new Uint8Array(readFileSync(fixture(`codecs/sample.${suffix}`)))
const sample = new Uint8Array(gunzipSync(packed('gzip')))
function expectSame(actual, expected) {
  expect(Buffer.compare(actual, expected)).toBe(0)
}

/** Runs of short patterns, which make literals and matches of every length. */
const repetitive = fc
  .array(fc.tuple(fc.uint8Array({ maxLength: 300, size: 'medium' }), fc.nat(70)), { maxLength: 12 })
  .map((runs) => new Uint8Array(Buffer.concat(runs.flatMap(([pattern, times]) => Array(times).fill(pattern)))))

describe.each(['snappy', 'gzip', 'brotli', 'zstd', 'lz4'])('%s', (codec) => {
  test('reads what the reference library wrote', async () => {
    expectSame((await loadDecompressor(codec))(packed(codec), sample.length), sample)
  })

  test('refuses a wrong length and a truncated input', async () => {
    const decompress = await loadDecompressor(codec)
    for (const length of [0, sample.length - 1, sample.length + 1, 2 ** 31, -1]) {
      expect(() => decompress(packed(codec), length)).toThrow(UserError)
    }
    for (const end of [0, 1, 500, -1]) {
      expect(() => decompress(packed(codec).subarray(0, end), sample.length)).toThrow(UserError)
    }
  })

  test('survives damage', async () => {
    const decompress = await loadDecompressor(codec)
    fc.assert(
      fc.property(fc.nat(packed(codec).length - 1), fc.nat(255), (at, byte) => {
        try {
          return decompress(packed(codec).with(at, byte), sample.length).length === sample.length
        } catch (error) {
          return error instanceof UserError
        }
      }),
    )
    expectSame(decompress(packed(codec), sample.length), sample)
  })

  test.skipIf(codec === 'brotli')('gives back what it compressed', async () => {
    const [compress, decompress] = [await loadCompressor(codec), await loadDecompressor(codec)]
    fc.assert(fc.property(repetitive, (bytes) => expectSame(decompress(compress(bytes), bytes.length), bytes)))
    expect(compress(sample).length).toBeLessThan(sample.length / 10)
  })
})

test('other libraries read our snappy and LZ4', async () => {
  const [snappy, lz4] = [await loadCompressor('snappy'), await loadCompressor('lz4')]
  fc.assert(
    fc.property(repetitive, (bytes) => {
      fc.pre(bytes.length > 0)
      const output = new Uint8Array(bytes.length)
      snappyUncompress(snappy(bytes), output)
      expectSame(output, bytes)
      expectSame(decompressLz4Raw(lz4(bytes), bytes.length), bytes)
    }),
  )
})

test('snappy that is nearly all literals is read as other libraries read it, or refused', async () => {
  const [compress, decompress] = [await loadCompressor('snappy'), await loadDecompressor('snappy')]
  const repeat = fc.tuple(fc.nat(99_000), fc.integer({ min: 1, max: 60_000 }), fc.integer({ min: 4, max: 200 }))
  fc.assert(
    fc.property(fc.nat(), fc.array(repeat, { maxLength: 4 }), fc.nat(), (seed, repeats, cut) => {
      const next = random(seed)
      const bytes = new Uint8Array(160_000).map(() => next() * 256)
      for (const [from, distance, length] of repeats)
        for (let at = from; at < from + length; at++) bytes[at + distance] = bytes[at]
      const stored = compress(bytes)
      const theirs = new Uint8Array(bytes.length)
      snappyUncompress(stored, theirs)
      expectSame(decompress(stored, bytes.length), theirs)
      expect(() => decompress(stored.subarray(0, cut % stored.length), bytes.length)).toThrow(UserError)
    }),
    { numRuns: 30 },
  )
})

test('sparse snappy takes each kind of copy, and none from before its start', () => {
  const literal = [2 << 2, 7, 8, 9]
  const copies = [0b000_001_01, 3, (1 << 2) | 2, 1, 0, (2 << 2) | 3, 9, 0, 0, 0]
  expect([...decodeSparse(Uint8Array.from([...literal, ...copies]), 13)]).toEqual([
    7, 8, 9, 7, 8, 9, 7, 8, 8, 8, 8, 9, 7,
  ])
  for (const distance of [0, 4]) expect(decodeSparse(Uint8Array.from([...literal, 1, distance]), 7)).toBeNull()
})

test('gzip reads several members and checks each one', async () => {
  const decompress = await loadDecompressor('gzip')
  const members = packed('members')
  expectSame(decompress(members, sample.length), sample)
  expect(() => decompress(members.with(100, members[100] ^ 1), sample.length)).toThrow(/damaged/)
})

test('LZO is refused by name', () => expect(loadDecompressor('lzo')).rejects.toThrow(/LZO/))

describe.each(['lz4-frame', 'zstd', 'deflate'])('a stream of %s', (codec) => {
  const open = (bytes, inflatedLength) => {
    const source = memorySource(new Uint8Array(Buffer.concat([Buffer.alloc(3), bytes, Buffer.alloc(5)])))
    return inflatedSource(source, { codec, offset: 3, length: bytes.length, inflatedLength })
  }
  // Frames may follow each other, which makes a long stream from a small file.
  const copies = codec === 'deflate' ? 1 : 150
  const long = Buffer.concat(Array(copies).fill(packed(codec)))
  const whole = Buffer.concat(Array(copies).fill(sample))

  test('gives any ranges in any order, to readers that overlap', async () => {
    const sources = [open(long, whole.length), open(long, whole.length)]
    const ranges = fc.sample(fc.tuple(fc.nat(99), fc.nat(300_000)), 40)
    const reads = ranges.map(async ([percent, size], index) => {
      const start = Math.floor((whole.length * percent) / 100)
      const expected = whole.subarray(start, start + size)
      expectSame(await sources[index % 2].read(start, expected.length), expected)
    })
    await Promise.all(reads)
  })

  test.skipIf(copies === 1)('reports progress, and goes on after a cancelled read', async () => {
    const source = open(long, whole.length)
    const controller = new AbortController()
    const context = { signal: controller.signal, onProgress: ({ done }) => done > 1e6 && controller.abort() }
    await expect(source.read(whole.length - 9, 9, context)).rejects.toMatchObject({ name: 'AbortError' })
    expectSame(await source.read(whole.length - 9, 9), whole.subarray(-9))
  })

  test('refuses a stream that ends early or runs over', async () => {
    await expect(open(long.subarray(0, -200), whole.length).read(whole.length - 1, 1)).rejects.toThrow(UserError)
    await expect(open(long, whole.length + 1).read(whole.length, 1)).rejects.toThrow(UserError)
    await expect(open(long, 10).read(0, 10)).rejects.toThrow(UserError)
  })
})

test('an LZ4 frame of packed and stored blocks reads back', async () => {
  const noise = Buffer.from(Uint32Array.from({ length: 2 ** 19 }, (_, at) => Math.sin(at) * 2 ** 45).buffer)
  const bytes = Buffer.concat([noise, ...Array(9).fill(sample)])
  const frame = (await loadLz4FrameCompressor())(bytes)
  const range = { codec: 'lz4-frame', offset: 0, length: frame.length, inflatedLength: bytes.length }
  expectSame(await inflatedSource(memorySource(frame), range).read(0, bytes.length), bytes)
})

test('inflates every kind of block that zlib writes', async () => {
  const decompress = await loadDecompressor('gzip')
  const options = fc.record({
    level: fc.nat(9),
    strategy: fc.nat(constants.Z_FIXED),
    memLevel: fc.integer({ min: 1, max: 9 }),
  })
  fc.assert(
    fc.property(repetitive, options, (bytes, chosen) =>
      expectSame(decompress(gzipSync(bytes, chosen), bytes.length), bytes),
    ),
  )

  // Skewed bytes get the longest codes, and small blocks make steps end inside headers.
  const skewed = Buffer.from(new Uint8Array(2 ** 20).map((_, at) => -9 * Math.log(Math.abs(Math.sin(at) * 1e5) % 1)))
  const bytes = Buffer.concat([skewed, sample, skewed])
  for (const chosen of fc.sample(options, 10)) {
    const stream = deflateRawSync(bytes, chosen)
    const range = { codec: 'deflate', offset: 0, length: stream.length, inflatedLength: bytes.length }
    expectSame(await inflatedSource(memorySource(stream), range).read(0, bytes.length), bytes)
  }
})

test("gzip passes over a header's optional fields", async () => {
  const member = packed('gzip').with(3, 2 | 4 | 8 | 16)
  const fields = Buffer.from('\x02\0ab' + 'name\0' + 'comment\0' + 'cc')
  const input = Buffer.concat([member.subarray(0, 10), fields, member.subarray(10)])
  expectSame((await loadDecompressor('gzip'))(input, sample.length), sample)
})
