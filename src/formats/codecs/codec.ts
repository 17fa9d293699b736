import type { UserError } from '../../core/errors.ts'
import { type Allocate, copyOf } from '../../core/buffers/allocate.ts'
import { cutShort } from '../damage.ts'

/** Gives exactly `outputLength` bytes. */
export type Decompress = (input: Uint8Array, outputLength: number, allocate?: Allocate) => Uint8Array
export type Compress = (input: Uint8Array) => Uint8Array

/** Decodes a stream a bounded piece at a time. */
export interface StreamDecoder {
  /** The least input with which the next step can get on. */
  wanted(): number
  /** The output is valid until the next call to any codec. */
  step(input: Uint8Array): { used: number; output: Uint8Array }
  /** Whether the last frame that it began has ended, so that its checksum has been checked. */
  hasEnded(): boolean
  /** A copy of the decoder's state, which takes `bytes` of memory. */
  save?(): { bytes: number; restore: () => void }
}

export const NO_BYTES: Uint8Array = new Uint8Array(0)

export function damaged(codec: string): UserError {
  return cutShort(
    `The file is truncated or damaged: its ${codec} data does not decompress to the declared size and checksum`,
  )
}

/** A copy of bytes that lie in a codec's memory. */
export function copyOut(bytes: Uint8Array, allocate?: Allocate): Uint8Array {
  return allocate ? copyOf(bytes, allocate) : bytes.slice()
}
