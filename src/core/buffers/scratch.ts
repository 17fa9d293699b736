import { type Allocate, allocateNew, withHeadroom } from './allocate.ts'
import { kernelMemory } from '../kernels/in-place.ts'

/** A round that wants more, as for one huge tensor, gets the rest as new memory. */
const MOST_BYTES = 2 ** 26

/**
 * Memory for the short-lived buffers of one round of work, used again by the next. New memory costs a page fault for
 * every 4 kB and waits for the collector, which together take longer than converting it.
 */
export class Scratch {
  #block = allocateNew(0)
  #used: number

  /** `expected` is a guess at the bytes of the first round. */
  constructor(expected: number) {
    this.#used = expected
  }

  /** Begins a round, and so voids all that the last was given. */
  renew(): Allocate {
    const wanted = Math.min(this.#used, MOST_BYTES)
    if (wanted > this.#block.length) this.#block = kernelMemory(withHeadroom(wanted))
    this.#used = 0
    return (length, alignment = 8) => {
      const start = Math.ceil(this.#used / alignment) * alignment
      this.#used = start + length
      return this.#used <= this.#block.length ? this.#block.subarray(start, this.#used) : allocateNew(length)
    }
  }
}
