// For pages and members, hash-wasm's CRC-32 is 2.5 times as fast as the `crc-32` package, but has to be awaited.
import { createCRC32, type IHasher } from 'hash-wasm'
import { ChecksumError } from '../damage.ts'

/** Everything takes turns at one hasher, and keeps its own state of it. */
let sharedHasher: Promise<IHasher> | undefined

/** Checks `length` bytes against their CRC-32, from reads that may repeat, overlap or skip ahead. */
export interface RunningCrc {
  /** How many bytes from the start are in the sum. */
  summed: number
  /** Throws once every byte is in and the sum is wrong, and at each call after that. */
  add(offset: number, bytes: Uint8Array): void
}

/** `what` is what messages call the bytes. */
export async function runningCrc(what: string, length: number, expected: number): Promise<RunningCrc> {
  const hasher = await (sharedHasher ??= createCRC32())
  let state = hasher.init().save()
  const crc: RunningCrc = {
    summed: 0,
    add(offset, bytes) {
      if (offset <= crc.summed && offset + bytes.length > crc.summed) {
        state = hasher
          .load(state)
          .update(bytes.subarray(crc.summed - offset))
          .save()
        crc.summed = offset + bytes.length
      }
      if (crc.summed === length && parseInt(hasher.load(state).digest(), 16) !== expected >>> 0)
        throw new ChecksumError(what)
    },
  }
  return crc
}
