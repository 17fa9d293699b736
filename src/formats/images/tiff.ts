// Tags and their values are those of TIFF 6.0.
import { addDecoder, BaseDecoder, fromArrayBuffer, type GeoTIFFImage } from 'geotiff'
import { bytesOf, type DType } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { byteLengthOf } from '../../core/tensor/tensor.ts'
import { orientationOf } from './orientation.ts'
import { checkGeometry, damagedPicture, type Geometry, type DecodedImage, stretchGrey } from './picture.ts'
import { countDirectories } from './tiff-directories.ts'
import { decodeLzw } from './tiff-lzw.ts'

/** Flags of NewSubfileType. */
const REDUCED_COPY = 1
const TRANSPARENCY_MASK = 4
const CIE_LAB = 8
const XMP_TAG = 700
const LZW = 5
/** How many times each compression that is read can inflate: none, LZW, Deflate under both its numbers, and PackBits. */
const BEST_RATIOS: Record<number, number> = { 1: 1, [LZW]: 4096, 8: 1032, 32946: 1032, 32773: 64 }
const OTHER_COMPRESSIONS: Record<number, string> = {
  2: 'CCITT',
  3: 'CCITT',
  4: 'CCITT',
  6: 'JPEG',
  7: 'JPEG',
  34925: 'LZMA',
  50000: 'zstd',
  50001: 'WebP',
}
const [WHITE_IS_ZERO, BLACK_IS_ZERO, PALETTE, CMYK, Y_CB_CR] = [0, 1, 3, 5, 6]

/** By SampleFormat, then by the bytes of a sample. geotiff widens float16. */
const DTYPES: Record<number, Record<number, DType>> = {
  1: { 1: 'uint8', 2: 'uint16', 4: 'uint32' },
  2: { 1: 'int8', 2: 'int16', 4: 'int32' },
  3: { 2: 'float32', 4: 'float32', 8: 'float64' },
}

class LzwDecoder extends BaseDecoder {
  override decodeBlock(buffer: ArrayBufferLike): ArrayBuffer {
    const { tileWidth, tileHeight, bitsPerSample, planarConfiguration } = this.parameters
    const bits = typeof bitsPerSample === 'number' ? [bitsPerSample] : Array.from(bitsPerSample)
    const pixelBits = planarConfiguration === 2 ? bits[0] : bits.reduce((sum, count) => sum + count)
    const capacity = Math.ceil((tileWidth * pixelBits) / 8) * tileHeight
    // One code of 12 bits gives fewer than 4,096 bytes.
    return decodeLzw(new Uint8Array(buffer), Math.min(capacity, buffer.byteLength * 4096)).buffer
  }
}
addDecoder(LZW, async () => LzwDecoder)

function unsupported(what: string): UserError {
  return new UserError(`TIFF pictures with ${what} are not supported`)
}

/** Refuses what geotiff cannot read, or would misread. */
async function checkFeatures(image: GeoTIFFImage, bits: number): Promise<void> {
  const tags = image.getFileDirectory()
  const compression = tags.getValue('Compression') ?? 1
  if (!(compression in BEST_RATIOS)) {
    throw unsupported(`${OTHER_COMPRESSIONS[compression] ?? `type ${compression}`} compression`)
  }
  if (tags.getValue('PhotometricInterpretation') === Y_CB_CR) throw unsupported('YCbCr colour')
  if ((await tags.loadValue('FillOrder')) === 2) throw unsupported('reversed bit order')
  if (!image.littleEndian && bits > 8 && (((await tags.loadValue('Predictor')) ?? 1) > 1 || bits % 8 !== 0)) {
    throw unsupported('big-endian samples that are predicted or packed')
  }
}

export async function decode(input: Uint8Array): Promise<DecodedImage[]> {
  const count = countDirectories(input)
  const file = await fromArrayBuffer(new Uint8Array(input).buffer)
  const pages = [await file.getImage()]
  for (let index = 1; index < count; index++) {
    const image = await file.getImage(index)
    const kind = Number((await image.getFileDirectory().loadValue('NewSubfileType')) ?? 0)
    if (!(kind & (REDUCED_COPY | TRANSPARENCY_MASK))) pages.push(image)
  }
  const frames: DecodedImage[] = []
  for (const page of pages) frames.push(await decodePage(input, page, pages.length))
  return frames
}

async function decodePage(input: Uint8Array, image: GeoTIFFImage, pages: number): Promise<DecodedImage> {
  const tags = image.getFileDirectory()
  const bits = image.getBitsPerSample() || 1
  await checkFeatures(image, bits)
  const photometric = tags.getValue('PhotometricInterpretation')
  const isGrey = photometric === WHITE_IS_ZERO || photometric === BLACK_IS_ZERO
  const dtype = isGrey && bits === 1 ? 'bool' : DTYPES[image.getSampleFormat()]?.[Math.ceil(bits / 8)]
  if (!dtype) throw unsupported(`${bits}-bit samples`)
  const [height, width, channels] = [image.getHeight(), image.getWidth(), image.getSamplesPerPixel()]
  const geometry: Geometry = { dtype, height, width, channels }
  checkGeometry('TIFF', geometry, pages)
  // geotiff starts on every strip or tile at once, and each must have an entry in the file.
  const pieces = Math.ceil(height / image.getTileHeight()) * Math.ceil(width / image.getTileWidth())
  if (!(pieces <= input.length)) throw damagedPicture('TIFF')
  const pixels = Math.max(height * width, image.getTileHeight() * image.getTileWidth())
  const mostBytes = input.length * BEST_RATIOS[tags.getValue('Compression') ?? 1]
  if ((pixels * channels * bits) / 8 > mostBytes) throw damagedPicture('TIFF')
  // The default of one bit is left out by some writers, and geotiff does not know it.
  if (!tags.hasTag('BitsPerSample')) tags.actualizedFields.set(258, [1])

  const samples = bytesOf(await image.readRasters({ interleave: true }))
  if (samples.length !== byteLengthOf({ dtype, shape: [height, width, channels] }))
    throw unsupported('mixed sample types')
  // Pillow makes 0 black, except in wider samples.
  const levels = photometric === WHITE_IS_ZERO && bits <= 8 ? samples.map((sample) => 2 ** bits - 1 - sample) : samples
  const bytes = isGrey ? stretchGrey(levels, bits) : levels
  const orientation = Number((await tags.loadValue('Orientation')) ?? orientationOf(undefined, await xmpOf(image)))
  const map = photometric === PALETTE ? await tags.loadValue('ColorMap') : undefined
  const colours = map ? { palette: paletteOf(map) } : photometric === CMYK ? 'cmyk' : undefined
  const mode =
    photometric === CIE_LAB ? 'LAB' : dtype === 'uint16' && channels === 1 && !image.littleEndian ? 'I;16B' : undefined
  return { ...geometry, bytes, orientation, colours, mode }
}

/** Writers give the tag the type of bytes or of text. */
async function xmpOf(image: GeoTIFFImage): Promise<Uint8Array | undefined> {
  const xmp: unknown = await image.getFileDirectory().loadValue(XMP_TAG)
  return typeof xmp === 'string'
    ? new TextEncoder().encode(xmp)
    : xmp
      ? Uint8Array.from(xmp as ArrayLike<number>)
      : undefined
}

/** A ColorMap has all the reds, then the greens, then the blues, in 16 bits. */
function paletteOf(map: ArrayLike<number>): Uint8Array {
  return Uint8Array.from(map, (_, at) => map[((at % 3) * map.length) / 3 + Math.floor(at / 3)] >> 8)
}
