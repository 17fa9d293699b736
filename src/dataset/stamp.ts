import CRC32 from 'crc-32'
import type { Context } from '../formats/context.ts'
import { blobSource } from '../formats/sources/blob.ts'
import type { Location } from '../formats/sources/source.ts'
import { inNaturalOrder } from './shards/names.ts'

/** So much is read in a few milliseconds, and the first picture waits for it. */
const WHOLE = { bytes: 4 * 2 ** 20, files: 16 }
const SAMPLE = { count: 4, bytes: 2 ** 14 }

/**
 * Tells dropped files from others of the same names. Small ones go by their content. Of large ones only a little is
 * read, so their times count too: to take a copy for another file costs a click, and the reverse scrambles it.
 */
export async function stampOf(locations: Location[], context: Context): Promise<string> {
  const files = inNaturalOrder(locations.filter((location) => location.kind === 'blob'))
  const isSmall = files.length <= WHOLE.files && files.reduce((sum, { blob }) => sum + blob.size, 0) <= WHOLE.bytes
  const facts = files.map(({ name, blob }) => [name, blob.size, !isSmall && blob instanceof File && blob.lastModified])
  const largest = files.toSorted((a, b) => b.blob.size - a.blob.size)[0]?.blob
  const parts = isSmall ? files.map(({ blob }) => blob) : samplesOf(largest)
  const contents = await Promise.all(parts.map((part) => blobSource(part).read(0, part.size, context)))
  const sum = contents.reduce((seed, bytes) => CRC32.buf(bytes, seed), CRC32.str(JSON.stringify(facts)))
  return (sum >>> 0).toString(36)
}

function samplesOf(blob: Blob): Blob[] {
  const pace = Math.floor(Math.max(0, blob.size - SAMPLE.bytes) / (SAMPLE.count - 1))
  return Array.from({ length: SAMPLE.count }, (_, index) => blob.slice(index * pace, index * pace + SAMPLE.bytes))
}
