import type { Context } from '../context.ts'
import { downloadUrl } from './address.ts'
import { HttpFile } from './http-file.ts'
import { forgetRedirect } from './http-request.ts'
import { RangeCache } from './range-cache.ts'
import { type ByteSource, checkRange } from './source.ts'

/** The request that learns the length also brings this much: any format's header, and often the first picture. */
const HEAD_BYTES = 2 ** 18
/** Of most shards of a data set on the hub, only the kind and the footer are wanted. */
const LISTED_HEAD_BYTES = 2 ** 13

/** `isListed` is for a file of a list that was made at one commit, so that it cannot change. */
export async function httpSource(address: string, context: Context, isListed = false): Promise<ByteSource> {
  const url = downloadUrl(address)
  if (!isListed) forgetRedirect(url)
  const file = new HttpFile(url)
  const head = await file.open(isListed ? LISTED_HEAD_BYTES : HEAD_BYTES, context.signal)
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
