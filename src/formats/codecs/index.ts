import { UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Codec } from '../table.ts'
import type { Compress, Decompress } from './codec.ts'

export type { Compress, Decompress }

/** "lz4" is one raw block, with no frame around it. */
const DECOMPRESSORS: Partial<Record<Codec, () => Promise<Decompress>>> = {
  none: async () => passThrough,
  snappy: async () => (await import('./lz.ts')).decompressSnappy,
  lz4: async () => (await import('./lz.ts')).decompressLz4,
  zstd: async () => (await import('./zstd.ts')).decompressZstd,
  gzip: async () => (await import('./gzip.ts')).decompressGzip,
  brotli: async () => (await import('./brotli.ts')).decompressBrotli,
}

const COMPRESSORS: Partial<Record<Codec, () => Promise<Compress>>> = {
  none: async () => (input) => input,
  snappy: async () => (await import('./lz.ts')).compressSnappy,
  lz4: async () => (await import('./lz.ts')).compressLz4,
  zstd: async () => (await import('./zstd.ts')).compressZstd,
  gzip: async () => (await import('./gzip-compress.ts')).compressGzip,
}

function passThrough(input: Uint8Array, outputLength: number): Uint8Array {
  if (input.length === outputLength) return input
  throw new UserError(
    `The file is damaged: it declares ${formatCount(outputLength)} bytes where it stores ${formatCount(input.length)}`,
  )
}

export async function loadDecompressor(codec: Codec): Promise<Decompress> {
  const decompress = await DECOMPRESSORS[codec]?.()
  if (!decompress) {
    throw new UserError(`${codec.toUpperCase()} compression is not supported; save the file again with zstd or snappy`)
  }
  return (input, outputLength, allocate) => {
    checkSize('A decompressed page', outputLength, LIMITS.pageBytes)
    // Some writers store nothing at all for an empty page, though no codec spells it so.
    return input.length === 0 && outputLength === 0 ? input : decompress(input, outputLength, allocate)
  }
}

export async function loadCompressor(codec: Codec): Promise<Compress> {
  const compress = await COMPRESSORS[codec]?.()
  if (compress) return compress
  throw new UserError(`Writing ${codec} is not supported; choose one of ${Object.keys(COMPRESSORS).join(', ')}`)
}
