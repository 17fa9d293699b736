import type { Context } from '../context.ts'
import { downloadUrl } from './address.ts'
import { HttpFile } from './http-file.ts'
import { RangeCache } from './range-cache.ts'
import { type ByteSource, checkRange } from './source.ts'

/** The request that learns the length also brings this much: any format's header, and often the first picture. */
const HEAD_BYTES = 2 ** 18

export async function httpSource(address: string, context: Context): Promise<ByteSource> {
  const file = new HttpFile(downloadUrl(address))
  const head = await file.open(HEAD_BYTES, context.signal)
  const cache = new RangeCache(file.length, head, (...request) => file.read(...request))
  return {
    length: file.length,
    remote: true,
    async read(offset, length, reading = {}) {
      checkRange(file.length, offset, length)
      return cache.read(offset, length, reading)
    },
  }
}
