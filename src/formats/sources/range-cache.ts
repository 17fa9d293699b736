import { LRUCache } from 'lru-cache'
import type { Context } from '../context.ts'
import { unlessAborted } from './http-retry.ts'

const CACHE_BYTES = 2 ** 25
const CACHE_ENTRIES = 1024
const SMALLEST_REQUEST = 2 ** 13
/** A gap this short costs less to download than another round trip. */
const NEAR = 2 ** 16
/** Reading ahead and merging stop at this length. */
const LONGEST_GUESS = 2 ** 21
/** Footers are read backwards in small steps, so the end of the file comes in one piece. */
const TAIL = 2 ** 17

export type Download = (
  start: number,
  end: number,
  signal: AbortSignal,
  onBytes: (received: number) => void,
) => Promise<Uint8Array>

/** A range that is downloaded or on its way. It may grow until it is sent. */
interface Segment {
  start: number
  end: number
  sent: boolean
  bytes: Promise<Uint8Array>
  /** The download is cancelled only when the last of these has left. */
  readers: Set<{ context: Context }>
  controller: AbortController
}

/** Turns many reads into few downloads: it keeps recent ones, shares those under way, merges neighbours and reads ahead. */
export class RangeCache {
  readonly #length: number
  readonly #download: Download
  readonly #pending = new Set<Segment>()
  readonly #kept = new LRUCache<Segment, Segment>({
    max: CACHE_ENTRIES,
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ start, end }) => end - start,
  })

  constructor(length: number, head: Uint8Array, download: Download) {
    this.#length = length
    this.#download = download
    const segment = { ...newSegment(0, head.length), sent: true, bytes: Promise.resolve(head) }
    if (head.length > 0) this.#kept.set(segment, segment)
  }

  async read(offset: number, length: number, context: Context): Promise<Uint8Array> {
    context.signal?.throwIfAborted()
    const [end, reader] = [offset + length, { context }]
    const parts: { segment: Segment; start: number; end: number }[] = []
    for (let at = offset; at < end; at = parts.at(-1)!.end) {
      const segment = this.#covering(at) ?? this.#request(at, end)
      segment.readers.add(reader)
      parts.push({ segment, start: at, end: Math.min(end, segment.end) })
    }
    try {
      const arrivals = parts.map(async ({ segment, start, end }) =>
        (await segment.bytes).subarray(start - segment.start, end - segment.start),
      )
      const pieces = await unlessAborted(Promise.all(arrivals), context.signal)
      if (pieces.length === 1) return pieces[0]
      const joined = new Uint8Array(length)
      pieces.forEach((piece, index) => joined.set(piece, parts[index].start - offset))
      return joined
    } finally {
      for (const { segment } of parts) {
        segment.readers.delete(reader)
        if (segment.readers.size === 0 && this.#pending.delete(segment)) segment.controller.abort()
      }
    }
  }

  #covering(at: number): Segment | undefined {
    const covers = ({ start, end }: Segment): boolean => start <= at && at < end
    return this.#kept.find(covers) ?? [...this.#pending].find(covers)
  }

  /** A segment that starts at or before `at`, and reaches `wantedEnd` or the next segment. */
  #request(at: number, wantedEnd: number): Segment {
    const known = [...this.#kept.values(), ...this.#pending]
    const floor = Math.max(0, ...known.map(({ end }) => (end <= at ? end : 0)))
    const ceiling = Math.min(this.#length, ...known.map(({ start }) => (start > at ? start : Infinity)))
    // Each read that follows on from a download doubles the next.
    const before = at - floor <= NEAR ? known.find(({ end, sent }) => sent && end === floor) : undefined
    const ahead = Math.max(SMALLEST_REQUEST, before ? Math.min(2 * (before.end - before.start), LONGEST_GUESS) : 0)
    const inTail = at >= this.#length - TAIL
    const start = inTail ? Math.max(floor, this.#length - TAIL) : at
    const end = inTail ? ceiling : Math.min(ceiling, Math.max(wantedEnd, at + ahead))

    for (const other of this.#pending) {
      const merged = { start: Math.min(start, other.start), end: Math.max(end, other.end) }
      const isNear = start <= other.end + NEAR && other.start <= end + NEAR
      if (!other.sent && isNear && merged.end - merged.start <= LONGEST_GUESS) return Object.assign(other, merged)
    }
    // Sent once the current task has made all its reads.
    const segment: Segment = { ...newSegment(start, end), bytes: Promise.resolve().then(() => this.#send(segment)) }
    this.#pending.add(segment)
    return segment
  }

  async #send(segment: Segment): Promise<Uint8Array> {
    segment.sent = true
    const total = segment.end - segment.start
    const report = (done: number): void => {
      if (total <= LONGEST_GUESS) return
      for (const { context } of segment.readers)
        context.onProgress?.({ label: 'Downloading', done, total, unit: 'bytes' })
    }
    try {
      const bytes = await this.#download(segment.start, segment.end, segment.controller.signal, report)
      this.#kept.set(segment, segment)
      return bytes
    } finally {
      this.#pending.delete(segment)
    }
  }
}

function newSegment(start: number, end: number): Omit<Segment, 'bytes'> {
  return { start, end, sent: false, readers: new Set(), controller: new AbortController() }
}
