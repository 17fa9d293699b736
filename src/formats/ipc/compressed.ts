import { LRUCache } from 'lru-cache'
import { concatBytes } from '../arrow/concat.ts'
import { type Compressed, inflatedSource } from '../codecs/stream.ts'
import type { Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'
import type { StoredBatch, StoredBuffer } from './batch.ts'
import { damaged, toCount } from './flatbuffer.ts'

/** A compressed buffer begins with its inflated length as an int64, or with -1 if it was left as it is. */
export const PREFIX_BYTES = 8
const LEFT_AS_IS = -1n

const MiB = 2 ** 20
const PAGE_BYTES = MiB
/** A longer read is part of a scan: it would only push the rows being looked at out of the cache. */
const LONGEST_CACHED_READ = 8 * MiB
const CACHE_BYTES = 48 * MiB
/** A step back costs a run-up from the decoder's last saved state, so it takes this many pages with it. */
const PAGES_BACK = 8
/** No stream inflates more: an LZ4 byte stands for at most 255, and a zstd block of 4 bytes for 128 KiB. */
const BEST_RATIO = { 'lz4-frame': 255, zstd: 2 ** 15 }

/** The buffers of one file's compressed batches, as their inflated bytes. */
export class CompressedBuffers {
  private readonly pages = new LRUCache<string, Uint8Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (page) => page.length + 256,
  })
  /** A batch keeps all its decoders or none: a scan of many columns would otherwise restart each at every step. */
  private readonly batches = new LRUCache<number, Map<number, ByteSource>>({ max: 4 })

  async open(batch: StoredBatch, buffer: StoredBuffer, context: Context): Promise<ByteSource> {
    const opened = this.batches.get(batch.block.offset) ?? new Map<number, ByteSource>()
    this.batches.set(batch.block.offset, opened)
    if (!opened.has(buffer.offset)) {
      const source = await this.openAnew(batch, buffer, context)
      if (!opened.has(buffer.offset)) opened.set(buffer.offset, source)
    }
    return opened.get(buffer.offset)!
  }

  private async openAnew(batch: StoredBatch, buffer: StoredBuffer, context: Context): Promise<ByteSource> {
    const { source, block } = batch
    const [offset, length] = [batch.bodyOffset + buffer.offset + PREFIX_BYTES, buffer.length - PREFIX_BYTES]
    if (length < 0) throw damaged('a compressed buffer is too short')
    const prefix = await source.read(offset - PREFIX_BYTES, PREFIX_BYTES, context)
    const declared = new DataView(prefix.buffer, prefix.byteOffset).getBigInt64(0, true)
    if (declared === LEFT_AS_IS) return { length, read: (at, ...rest) => source.read(offset + at, ...rest) }
    const inflatedLength = toCount(declared, "a buffer's size")
    const codec = block.codec === 'lz4' ? 'lz4-frame' : 'zstd'
    if (inflatedLength > length * BEST_RATIO[codec]) throw damaged('a compressed buffer declares an impossible size')
    return this.paged(`${block.offset} ${buffer.offset}`, source, { codec, offset, length, inflatedLength })
  }

  private paged(name: string, source: ByteSource, range: Compressed): ByteSource {
    const { pages } = this
    const { inflatedLength } = range
    const key = (page: number): string => `${name} ${page}`
    const cursor = inflatedSource(source, range)
    let queue: Promise<unknown> = Promise.resolve()

    async function inflate(page: number, context?: Context): Promise<Uint8Array> {
      const first = pages.has(key(page + 1)) || pages.has(key(page + 2)) ? Math.max(0, page - PAGES_BACK) : page
      for (let at = first; ; at++) {
        const length = Math.min(PAGE_BYTES, inflatedLength - at * PAGE_BYTES)
        const bytes = pages.get(key(at)) ?? (await cursor.read(at * PAGE_BYTES, length, context))
        pages.set(key(at), bytes)
        if (at === page) return bytes
      }
    }

    async function readPages(offset: number, length: number, context?: Context): Promise<Uint8Array> {
      const parts: Uint8Array[] = []
      for (const page of pagesOf(offset, length)) {
        const bytes = pages.get(key(page)) ?? (await inflate(page, context))
        const from = offset - page * PAGE_BYTES
        parts.push(bytes.subarray(Math.max(0, from), from + length))
      }
      return parts.length === 1 ? parts[0] : concatBytes(parts)
    }

    return {
      length: inflatedLength,
      read(offset, length, context, allocate) {
        const isScan = length > (allocate ? PAGE_BYTES : LONGEST_CACHED_READ)
        if (!isScan && pagesOf(offset, length).every((page) => pages.has(key(page))))
          return readPages(offset, length, context)
        // Reads take turns, so that one finds the pages of the last in the cache and need not send the decoder back.
        const result = queue.then(() =>
          isScan ? cursor.read(offset, length, context, allocate) : readPages(offset, length, context),
        )
        queue = result.catch(() => {})
        return result
      },
    }
  }
}

function pagesOf(offset: number, length: number): number[] {
  const first = Math.floor(offset / PAGE_BYTES)
  return Array.from({ length: Math.ceil((offset + length) / PAGE_BYTES) - first }, (_, index) => first + index)
}
