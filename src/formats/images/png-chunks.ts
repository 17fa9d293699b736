// Section numbers are those of https://www.w3.org/TR/png-3/
import crc32 from 'crc-32'
import { unzlibSync } from 'fflate'
import { concatBytes } from '../arrow/concat.ts'
import { ChecksumError } from '../damage.ts'
import { orientationOf } from './orientation.ts'
import { damagedPicture, textAt, viewOf } from './picture.ts'

export interface Chunk {
  type: string
  data: Uint8Array
}

const SIGNATURE = '\x89PNG\r\n\x1a\n'
/** A bad colour profile, comment or date does not spoil a picture. */
const UNCHECKED = ['iCCP', 'sRGB', 'gAMA', 'cHRM', 'pHYs', 'bKGD', 'tIME', 'tEXt', 'zTXt', 'iTXt']
/** Pillow's limit on one text. */
const TEXT_BYTES = 2 ** 20
const RAW_PROFILE = 'Raw profile type exif'
const XMP = 'XML:com.adobe.xmp'

/** Each is a length, a type, the data, and a checksum of the last two (5.3). */
export function readChunks(file: Uint8Array): Chunk[] {
  const view = viewOf(file)
  const chunks: Chunk[] = []
  for (let at = SIGNATURE.length; chunks.at(-1)?.type !== 'IEND';) {
    const end = at + 8 + view.getUint32(at)
    if (end + 4 > file.length) throw damagedPicture('PNG')
    const type = textAt(file, at + 4, 4)
    if (!UNCHECKED.includes(type) && crc32.buf(file.subarray(at + 4, end)) !== view.getInt32(end))
      throw new ChecksumError('a PNG picture')
    chunks.push({ type, data: file.subarray(at + 8, end) })
    at = end + 4
  }
  return chunks
}

const bytesOfText = (text: string): Uint8Array => Uint8Array.from(text, (letter) => letter.charCodeAt(0))

/** A file of these chunks, and the one that ends it. */
export function writeChunks(chunks: Chunk[]): Uint8Array {
  const parts = [...chunks, { type: 'IEND', data: new Uint8Array() }].flatMap(({ type, data }) => {
    const head = bytesOfText(`\0\0\0\0${type}`)
    const checksum = new Uint8Array(4)
    viewOf(head).setUint32(0, data.length)
    viewOf(checksum).setInt32(0, crc32.buf(data, crc32.bstr(type)))
    return [head, data, checksum]
  })
  return concatBytes([bytesOfText(SIGNATURE), ...parts])
}

/** A file of only this header and data, for fast-png. */
export function plainFile(header: Uint8Array, data: Uint8Array[]): Uint8Array {
  return writeChunks([{ type: 'IHDR', data: header }, ...data.map((part) => ({ type: 'IDAT', data: part }))])
}

/** The last text under a keyword, in any of the three kinds of chunk (11.3.3). */
function findText(chunks: Chunk[], keyword: string): Uint8Array | undefined {
  const key = `${keyword}\0`
  const chunk = chunks.findLast(
    ({ type, data }) => /^(tEXt|[zi]TXt)$/.test(type) && textAt(data, 0, key.length) === key,
  )
  if (!chunk) return undefined
  const rest = chunk.data.subarray(key.length)
  if (chunk.type === 'tEXt') return rest
  // After two flags, iTXt has a language and a translated keyword.
  const text = rest.subarray(chunk.type === 'zTXt' ? 1 : rest.indexOf(0, rest.indexOf(0, 2) + 1) + 1)
  try {
    return chunk.type === 'zTXt' || rest[0] ? unzlibSync(text, { out: new Uint8Array(TEXT_BYTES) }) : text
  } catch {
    return undefined
  }
}

/** ImageMagick's way to store EXIF: three lines of heading, then hexadecimal. */
function rawProfile(chunks: Chunk[]): Uint8Array | undefined {
  const text = findText(chunks, RAW_PROFILE)
  const digits = text && new TextDecoder().decode(text).split('\n').slice(3).join('')
  return digits ? Uint8Array.from(digits.match(/[\da-f]{2}/gi) ?? [], (pair) => parseInt(pair, 16)) : undefined
}

export function pngOrientation(chunks: Chunk[]): number {
  const exif = chunks.findLast(({ type }) => type === 'eXIf')?.data ?? findText(chunks, 'exif') ?? rawProfile(chunks)
  return orientationOf(exif, findText(chunks, XMP))
}
