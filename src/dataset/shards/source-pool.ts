import type { Context } from '../../formats/context.ts'
import { type ByteSource, hasChanged, type Location, type OpenSource } from '../../formats/sources/source.ts'

/** Well under the 256 open files that macOS allows a process by default. */
const IDLE_HANDLES = 16

interface Handle {
  source: ByteSource
  readers: number
}

/** Sources for any number of files, of which only the last used hold a handle. The others reopen when read. */
export class SourcePool {
  readonly #openSource: OpenSource
  /** From the least to the most recently used. */
  readonly #handles = new Map<Location, Handle>()
  #kept = IDLE_HANDLES

  constructor(openSource: OpenSource) {
    this.#openSource = openSource
  }

  async open(location: Location, context: Context): Promise<ByteSource> {
    const { length, remote, version } = await this.#use(location, context, async (source) => source)
    return {
      length,
      remote,
      version,
      read: (offset, count, reading = {}, allocate) =>
        this.#use(location, reading, (source) => {
          if (source.length !== length || source.version !== version) throw hasChanged(location.name)
          return source.read(offset, count, reading, allocate)
        }),
    }
  }

  /** Reads that are under way finish first, and then close their files. */
  async close(): Promise<void> {
    this.#kept = 0
    await this.#trim()
  }

  async #use<T>(location: Location, context: Context, work: (source: ByteSource) => Promise<T>): Promise<T> {
    let handle = this.#handles.get(location)
    let spare: ByteSource | undefined
    if (!handle) {
      // Each caller opens the file itself, so that one's cancellation cannot fail another.
      const source = await this.#openSource(location, context)
      handle = this.#handles.get(location) ?? { source, readers: 0 }
      if (handle.source !== source) spare = source
    }
    this.#handles.delete(location)
    this.#handles.set(location, handle)
    handle.readers++
    try {
      await spare?.close?.()
      return await work(handle.source)
    } finally {
      handle.readers--
      await this.#trim()
    }
  }

  async #trim(): Promise<void> {
    for (const [location, { source, readers }] of this.#handles) {
      if (this.#handles.size <= this.#kept) return
      if (readers > 0) continue
      this.#handles.delete(location)
      await source.close?.()
    }
  }
}
