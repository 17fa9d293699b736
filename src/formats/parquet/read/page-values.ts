import type { Slice } from './levels.ts'

/** Values back to back, with no nulls. Byte arrays have offsets, and booleans are bit-packed. */
export interface Values {
  bytes: Uint8Array
  offsets?: Int32Array
}

/** Dictionary indices stay encoded, so that a read decodes only its own, straight into its result. */
export interface Indices {
  encoded: Uint8Array
  bitWidth: number
}

export interface DictionaryPage extends Values {
  count: number
  /** The numbers from 0 to `count`, made on first use: a dictionary in which an index stands for itself. */
  identity?: Uint8Array
}

export type TakeSlice = (slice: Slice, values: Values | Indices, dictionary: DictionaryPage | null) => void
