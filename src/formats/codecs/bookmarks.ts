import type { StreamDecoder } from './codec.ts'

const BUDGET_BYTES = 2 ** 24

export interface Bookmark {
  /** How much input the decoder had used, and how much output it had given. */
  used: number
  given: number
  restore(): void
}

/** Saved states of a decoder, evenly spread, and thinned as the stream goes on so that their memory is bounded. */
export class Bookmarks {
  #marks: Bookmark[] = []
  #spacing = 2 ** 23

  /** Saves the decoder's state if it is the first, or far enough past the last one saved. */
  offer(decoder: StreamDecoder, used: number, given: number): void {
    if (!decoder.save || given < (this.#marks.at(-1)?.given ?? -Infinity) + this.#spacing) return
    const { bytes, restore } = decoder.save()
    this.#marks.push({ used, given, restore })
    if (this.#marks.length * bytes <= BUDGET_BYTES) return
    this.#marks = this.#marks.filter((_, index) => index % 2 === 0)
    this.#spacing *= 2
  }

  before(position: number): Bookmark | undefined {
    return this.#marks.findLast((mark) => mark.given <= position)
  }
}
