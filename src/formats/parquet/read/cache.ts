import { LRUCache } from 'lru-cache'
import type { Context } from '../../context.ts'

/** Lets overlapping reads share a piece of work, though any of them may be cancelled. */
export class SharedWork<T> {
  private readonly running = new Map<string | number, { result: Promise<T>; context: Context }>()

  async run(key: string | number, work: () => Promise<T>, context: Context): Promise<T> {
    for (let other; (other = this.running.get(key));) {
      try {
        return await other.result
      } catch (error) {
        // If the read that began the work was cancelled, this one takes it over.
        if (!other.context.signal?.aborted) throw error
        context.signal?.throwIfAborted()
      }
    }
    const result = work().finally(() => this.running.delete(key))
    this.running.set(key, { result, context })
    return result
  }
}

const CACHE_BYTES = 64 * 2 ** 20

interface Decoded {
  memory: number
}

/** One for all open files, so that a thousand shards take no more memory than one. */
const pages = new LRUCache<string, { offset: number; page: Decoded }>({
  maxSize: CACHE_BYTES,
  // A page of any size may stay, or each of its rows would decode it again.
  sizeCalculation: ({ page }) => Math.ceil(Math.min(page.memory + 1024, CACHE_BYTES / 5)),
})
const decoding = new SharedWork<Decoded>()

/**
 * The decoded page at `offset`. A pass over many pages will want only the last one again, so it gives a `slot`, in which
 * each of its pages replaces the one before.
 */
export async function cachedPage<T extends Decoded>(
  place: { column: number; offset: number; slot: string; isPassing: boolean },
  decode: () => Promise<T>,
  context: Context,
): Promise<T> {
  const [key, slot] = [`${place.column} ${place.slot} ${place.offset}`, `${place.column} ${place.slot}`]
  const known = pages.get(key) ?? pages.get(slot)
  if (known?.offset === place.offset) return known.page as T
  const page = (await decoding.run(key, decode, context)) as T
  pages.set(place.isPassing ? slot : key, { offset: place.offset, page })
  return page
}
