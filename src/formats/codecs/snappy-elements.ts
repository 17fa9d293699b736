// Snappy data is a row of elements, each a literal or a copy of earlier output. See format_description.txt in google/snappy.
import { allocateNew } from '../../core/buffers/allocate.ts'

export interface SnappyElement {
  tagBytes: number
  /** Of its output. A literal's bytes follow the tag. */
  length: number
  /** How far back a copy reaches; null for a literal. */
  distance: number | null
}

/** The element whose tag starts at `at`. Null if the tag is cut short. */
export function elementAt(input: Uint8Array, at: number): SnappyElement | null {
  const kind = input[at] & 3
  const rest = input[at] >>> 2
  const tagBytes = kind === 0 ? Math.max(1, rest - 58) : kind === 3 ? 5 : kind + 1
  if (at + tagBytes > input.length) return null
  let number = 0
  for (let byte = tagBytes - 1; byte > 0; byte--) number = number * 256 + input[at + byte]
  if (kind === 0) return { tagBytes, length: 1 + (tagBytes > 1 ? number : rest), distance: null }
  if (kind === 1) return { tagBytes, length: (rest & 7) + 4, distance: (rest >>> 3) * 256 + number }
  return { tagBytes, length: rest + 1, distance: number }
}

/** Data is sparse while it has no more elements than the first, and one for each so many bytes. */
const SPARSE = { first: 8, bytes: 2 ** 11 }

/**
 * Decodes data that is nearly all long literals, as floats and picture files give, without the two copies that the
 * kernel's memory costs. Null for any other data, valid or not.
 */
export function decodeSparse(input: Uint8Array, outputLength: number, allocate = allocateNew): Uint8Array | null {
  const elements: SnappyElement[] = []
  let [used, made] = [0, 0]
  while (used < input.length) {
    const element = elementAt(input, used)
    if (!element || elements.push(element) > SPARSE.first + used / SPARSE.bytes) return null
    if (element.distance === 0 || (element.distance ?? 0) > made) return null
    used += element.tagBytes + (element.distance ? 0 : element.length)
    made += element.length
  }
  if (used !== input.length || made !== outputLength) return null

  const output = allocate(outputLength)
  let [from, to] = [0, 0]
  for (const { tagBytes, length, distance } of elements) {
    from += tagBytes
    // A copy may overlap its own output.
    if (distance) for (let at = to; at < to + length; at++) output[at] = output[at - distance]
    else output.set(input.subarray(from, (from += length)), to)
    to += length
  }
  return output
}
