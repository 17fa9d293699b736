import { readFileSync } from 'node:fs'
import { inflateSync } from 'node:zlib'
import fc from 'fast-check'
import { decode } from 'fast-png'
import { expect, test } from 'vitest'
import { fixture } from '../../../test/paths.ts'
import { random } from '../../../test/scenes.ts'
import { allocateNew } from '../../core/buffers/allocate.ts'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { decodeBaseline } from './jpeg-baseline.ts'
import { readHeader } from './jpeg-header.ts'
import { decodeByLibrary } from './jpeg-turbo.ts'
import { compressRows } from './png-data.ts'
import { encodePng } from './png.ts'

const read = (name) => new Uint8Array(readFileSync(fixture(`images/${name}`)))
const same = (a, b) => Buffer.compare(a, b) === 0

function byKernel(file) {
  const { segments, geometry } = readHeader(file)
  return decodeBaseline(file, segments, geometry, allocateNew)
}

test.each(['420.jpg', '422.jpg', '444.jpg', 'grey.jpg', 'restarts.jpg'])(
  'the kernel gives the values of libjpeg for %s, wherever in its last blocks the picture ends',
  (name) => {
    const file = read(name)
    const { segments, geometry } = readHeader(file)
    const frame = segments.find(({ marker }) => marker === 0xc0)!.data
    for (let step = 0; step < 64; step++) {
      const sides = new DataView(file.buffer, frame.byteOffset + 1)
      sides.setUint16(0, Math.ceil(geometry.height / 8) * 8 - (step >> 3))
      sides.setUint16(2, Math.ceil(geometry.width / 8) * 8 - (step & 7))
      expect(same(byKernel(file), decodeByLibrary(file, readHeader(file)))).toBe(true)
    }
  },
)

test.each(['progressive.jpg', 'cmyk.jpg', 'untransformed.jpg'])('the kernel leaves %s to libjpeg', (name) => {
  expect(byKernel(read(name))).toBeNull()
})

test('the kernel leaves a scan that is cut short to libjpeg', () => {
  const file = read('420.jpg')
  for (const end of [[], [0xff], [0xff, 0xd9]])
    expect(byKernel(Uint8Array.of(...file.subarray(0, -40), ...end))).toBeNull()
})

/** Noise, flat stretches and copies of what came before. Steeply falling odds make Huffman codes longer than they may be. */
function samplesOf(length, seed) {
  const next = random(seed)
  const bytes = new Uint8Array(length)
  const noise = seed % 2 ? () => next() * 256 : () => -Math.log2(1 - next())
  for (let at = 0; at < length;) {
    const end = Math.min(length, at + 1 + Math.floor(next() ** 3 * 2000))
    const distance = next() < 0.6 ? Infinity : 1 + Math.floor(next() ** 4 * 40000)
    for (; at < end; at++) bytes[at] = distance > at ? noise() : bytes[at - distance]
  }
  return bytes
}

const side = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 100, max: 300 }))

test('zlib inflates the rows of a PNG', () => {
  const inflates = (height, width, seed) => {
    const samples = samplesOf(height * width * 3, seed)
    const rows = inflateSync(Buffer.concat(compressRows(samples, height, 0)))
    return same(
      rows.filter((_, at) => at % (3 * width + 1) > 0),
      samples,
    )
  }
  fc.assert(fc.property(side, side, fc.nat(), inflates), { numRuns: 60 })
})

test('fast-png reads back the samples of a PNG', () => {
  const readsBack = (height, width, channels, size, seed) => {
    const bytes = samplesOf(height * width * channels * size, seed)
    const file = encodePng({ dtype: size === 1 ? 'uint8' : 'uint16', shape: [height, width, channels], bytes })
    return same(bytesOf(decode(file, { checkCrc: true }).data), bytes)
  }
  const upTo = (max) => fc.integer({ min: 1, max })
  fc.assert(fc.property(side, side, upTo(4), upTo(2), fc.nat(), readsBack), { numRuns: 40 })
})
