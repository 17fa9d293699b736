// Over a network each page header costs a round trip. Scouts start at several places ahead, find a header there by its
// looks, and walk on. The index takes only what they found at offsets that its own walk reaches, so a wrong guess is harmless.
import type { Context } from '../../context.ts'
import type { ByteSource } from '../../sources/source.ts'
import { HEADER_BYTES, type PageHeader, parsePageHeader } from './page-header.ts'
import { ByteWindow } from './window.ts'

/** With the index's own walk, the six connections that a browser opens to one host. */
const SCOUTS = 5
const SEARCH_BYTES = 2 ** 18
/** Keeps a false header from starting a huge download. */
const LARGEST_GROWTH = 8
/** Thrift's mark for a 32-bit integer in the next field, with which a header's first fields start. */
const NEXT_INTEGER = 0x15

export interface Sighting {
  header: PageHeader
  /** The rows that start in the page, where its header does not tell. */
  rows: number | null
}

/** Looks at the page at `offset`. */
export type Visit = (window: ByteWindow, offset: number) => Promise<Sighting>

/** Visits the pages that lie before `end` and well after `last`, which they are taken to resemble. It never fails. */
export async function scout(
  source: ByteSource,
  last: PageHeader,
  end: number,
  visit: Visit,
  context: Context,
): Promise<void> {
  const stretch = Math.floor((end - last.end) / (SCOUTS + 1))
  const walk = async (start: number): Promise<void> => {
    const window = new ByteWindow(source, context)
    let offset = await findHeader(window, start, start + stretch, last)
    while (offset < start + stretch) offset = (await visit(window, offset)).header.end
  }
  await Promise.allSettled(Array.from({ length: SCOUTS }, (_, index) => walk(last.end + (index + 1) * stretch)))
}

/** The first offset from `start` that holds a header like `model`, or `end` if there is none. */
async function findHeader(window: ByteWindow, start: number, end: number, model: PageHeader): Promise<number> {
  for (let from = start; from < end; from += SEARCH_BYTES) {
    const bytes = await window.readHeader(from, SEARCH_BYTES + HEADER_BYTES)
    for (let at = 0; at < Math.min(SEARCH_BYTES, bytes.length); at++) {
      // The page's type is a zigzag number.
      const starts = bytes[at] === NEXT_INTEGER && bytes[at + 1] === 2 * model.type && bytes[at + 2] === NEXT_INTEGER
      if (starts && resembles(bytes.subarray(at, at + HEADER_BYTES), model)) return from + at
    }
  }
  return end
}

function resembles(bytes: Uint8Array, model: PageHeader): boolean {
  try {
    const header = parsePageHeader(bytes, 0)
    return !!header && header.entries > 0 && Math.max(header.size, header.end) <= LARGEST_GROWTH * model.size
  } catch {
    return false
  }
}
