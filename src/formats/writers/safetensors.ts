import { UserError } from '../../core/errors.ts'
import { elementCount } from '../../core/tensor/tensor.ts'

// The README of huggingface/safetensors.

export interface SafetensorsEntry {
  name: string
  /** In the format's own words, such as "F32". */
  type: string
  shape: number[]
  bytes: number
}

const METADATA = '__metadata__'
const ALIGNMENT = 8

/** What a file starts with, and the order in which the entries' elements must follow. */
export function safetensorsHeader<Entry extends SafetensorsEntry>(
  entries: Entry[],
  metadata: [string, string][],
): { header: Uint8Array; order: Entry[] } {
  if (entries.some(({ name }) => name === METADATA))
    throw new UserError(`safetensors keeps the name "${METADATA}" for itself, so that column has to be left out`)
  // With the widest elements first, each tensor is aligned for a reader that maps the file.
  const widthOf = ({ bytes, shape }: Entry): number => bytes / (elementCount(shape) || 1)
  const order = entries.toSorted((a, b) => widthOf(b) - widthOf(a))
  let end = 0
  const spans = new Map(order.map((entry) => [entry, [end, (end += entry.bytes)]]))
  const json = Object.fromEntries([
    ...(metadata.length > 0 ? [[METADATA, Object.fromEntries(metadata)] as const] : []),
    ...entries.map(
      (entry) => [entry.name, { dtype: entry.type, shape: entry.shape, data_offsets: spans.get(entry) }] as const,
    ),
  ] as [string, unknown][])
  const text = new TextEncoder().encode(JSON.stringify(json))
  const length = Math.ceil(text.length / ALIGNMENT) * ALIGNMENT
  const header = new Uint8Array(8 + length).fill(' '.charCodeAt(0))
  new DataView(header.buffer).setBigUint64(0, BigInt(length), true)
  header.set(text, 8)
  return { header, order }
}
