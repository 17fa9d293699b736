import crc32 from 'crc-32'
import { ChecksumError } from '../damage.ts'

/** Checks a zip member against its CRC-32, from reads that may repeat, overlap or skip ahead. */
export class RunningCrc {
  /** How many bytes from the start are in the sum. */
  summed = 0
  #sum = 0
  readonly #length: number
  readonly #expected: number

  constructor(length: number, expected: number) {
    this.#length = length
    this.#expected = expected
  }

  /** Throws once every byte is in and the sum is wrong, and at each call after that. */
  add(offset: number, bytes: Uint8Array): void {
    if (offset <= this.summed && offset + bytes.length > this.summed) {
      this.#sum = crc32.buf(bytes.subarray(this.summed - offset), this.#sum)
      this.summed = offset + bytes.length
    }
    if (this.summed === this.#length && this.#sum !== (this.#expected | 0)) throw new ChecksumError('a zip member')
  }
}
