import { UserError } from '../../core/errors.ts'

/** Gives exactly `outputLength` bytes. A codec may put them in the start of `into`, if that is long enough. */
export type Decompress = (input: Uint8Array, outputLength: number, into?: Uint8Array) => Uint8Array
export type Compress = (input: Uint8Array) => Uint8Array

/** Decodes a stream a bounded piece at a time. */
export interface StreamDecoder {
  /** The least input with which the next step can get on. */
  wanted(): number
  /** The output is valid until the next call to any codec. */
  step(input: Uint8Array): { used: number; output: Uint8Array }
  /** A copy of the decoder's state, which takes `bytes` of memory. */
  save?(): { bytes: number; restore: () => void }
}

export const NO_BYTES: Uint8Array = new Uint8Array(0)

export function damaged(codec: string): UserError {
  return new UserError(`The file is truncated or damaged: its ${codec} data does not decompress to the declared size`)
}

/** A copy of bytes that lie in a codec's memory. */
export function copyOut(bytes: Uint8Array, into?: Uint8Array): Uint8Array {
  if (!into || into.length < bytes.length) return bytes.slice()
  into.set(bytes)
  return into.subarray(0, bytes.length)
}
