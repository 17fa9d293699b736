import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fixture } from '../../../test/paths.ts'
import { UserError } from '../../core/errors.ts'
import { byteLengthOf } from '../../core/tensor/tensor.ts'
import { decodeImage, isImage } from './index.ts'
import { encodePng } from './png.ts'
import { encodeTiff } from './tiff-writer.ts'

/** At an odd place in a larger buffer, as a cell is. */
const read = (name) => Uint8Array.of(0, ...readFileSync(fixture(`images/${name}`)), 0).subarray(1, -1)
const expected = JSON.parse(readFileSync(fixture('images/expected.json'), 'utf8'))
const summary = ({ dtype, shape, bytes }) => ({
  dtype,
  shape,
  sha256: createHash('sha256').update(bytes).digest('hex'),
})

describe.each(Object.keys(expected))('%s', (name) => {
  test('has the values that Pillow reads', async () => {
    expect(summary(await decodeImage(read(name)))).toEqual(expected[name])
  })

  test('is refused when cut short', async () => {
    const bytes = read(name)
    // These end with a copy of the picture that is never read.
    const share = ['gain-map.jpg', 'pyramid.tif'].includes(name) ? 0.5 : 0.8
    await expect(decodeImage(bytes.subarray(0, bytes.length * share))).rejects.toThrow(UserError)
  })

  test('gives a whole tensor or a plain message when damaged', async () => {
    const bytes = read(name)
    const survives = (at, byte) =>
      decodeImage(bytes.with(at, byte)).then(
        (tensor) => tensor.bytes.length === byteLengthOf(tensor),
        (error) => error instanceof UserError,
      )
    await fc.assert(fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), survives), { numRuns: 15 })
  })
})

const modes = JSON.parse(readFileSync(fixture('images/modes.json'), 'utf8'))

test.each(Object.keys(modes))('%s has the values that datasets gives in each mode', async (name) => {
  const got = {}
  const wanted = { ...modes[name] }
  for (const mode of Object.keys(wanted)) {
    if (mode === 'LAB' || (name === 'RGBA.png' && mode.startsWith('P'))) {
      await expect(decodeImage(read(name), mode)).rejects.toThrow(`declares mode ${mode}`)
      delete wanted[mode]
      continue
    }
    const { dtype, shape, sha256 } = summary(await decodeImage(read(name), mode))
    got[mode] = `${dtype} [${shape.join(', ')}] ${sha256.slice(0, 12)}`
  }
  expect(got).toEqual(wanted)
})

test.each(['P.png', 'frames.png', 'orientation-6.png'])(
  'no flipped bit of %s gets past the checksums',
  async (name) => {
    const bytes = read(name)
    for (let at = 0; at < bytes.length; at += 7)
      await expect(decodeImage(bytes.with(at, bytes[at] ^ (1 << (at % 8))))).rejects.toThrow(UserError)
  },
)

test('the pages of a TIFF end where their chain loops', async () => {
  const bytes = Buffer.from(read('pages.tif'))
  const first = bytes.readUInt32LE(4)
  bytes.writeUInt32LE(first, first + 2 + 12 * bytes.readUInt16LE(first))
  expect((await decodeImage(bytes)).shape).toEqual([7, 9])
})

test.each([
  ['refused.gif', /GIF/],
  ['refused.bmp', /BMP/],
  ['refused.tif', /CCITT/],
])('%s is refused by name', async (name, message) => {
  expect(isImage(read(name))).toBe(true)
  await expect(decodeImage(read(name))).rejects.toThrow(message)
})

test('other bytes are no picture', () => {
  for (const text of ['', 'BM', 'BMW is a maker of cars', 'RIFF....WAVEfmt '])
    expect(isImage(Buffer.from(text))).toBe(false)
})

test.each(['1.png', 'L.png', 'LA.png', 'RGB.png', 'RGBA.png', 'grey-16.png', 'rgb-16.png'])(
  'encoding loses nothing of %s',
  async (name) => {
    expect(summary(await decodeImage(encodePng(await decodeImage(read(name)))))).toEqual(expected[name])
  },
)

test('encoding says what a PNG cannot hold', () => {
  expect(() => encodePng({ dtype: 'float32', shape: [1, 1], bytes: new Uint8Array(4) })).toThrow(/not float32/)
  expect(() => encodePng({ dtype: 'uint8', shape: [1, 1, 5], bytes: new Uint8Array(5) })).toThrow(/not 1 × 1 × 5/)
})

test.each(['i4.tif', 'f4.tif'])('encoding loses nothing of %s', async (name) => {
  expect(summary(await decodeImage(encodeTiff(await decodeImage(read(name)))))).toEqual(expected[name])
})

test('an animated WebP whose canvas is far larger than its frames is damaged', async () => {
  const file = new Uint8Array(readFileSync(fixture('images/frames-lossless.webp')))
  // The highest byte of the canvas's height.
  await expect(decodeImage(file.with(29, 99))).rejects.toThrow(/WebP picture is truncated or damaged/)
})
