// Snappy has no streaming form, but a stretch of its elements decodes alone once the bytes before it are put in front
// as a literal. Nearly all compressors reach back 64 KiB at most; data that reaches further is refused as damaged.
import { concatBytes } from '../arrow/concat.ts'
import { damaged, NO_BYTES, type StreamDecoder } from './codec.ts'
import { borrowSnappyElements } from './lz.ts'
import { type SnappyElement, elementAt } from './snappy-elements.ts'

const HISTORY_BYTES = 2 ** 16
const PIECE_BYTES = 2 ** 20
/** A longer literal is handed on as it is. */
const SHORT_LITERAL = 2 ** 12
/** A tag, and at most four bytes of length or distance. */
const TAG_BYTES = 5
/** The tag of a literal whose length follows in two bytes. */
const LITERAL_TAG = 61 << 2

interface State {
  hasBegun: boolean
  history: Uint8Array
  /** What is left of a long literal. */
  literal: number
}

/** The whole elements at the start of `input`, and the long literal that comes next, if one does. */
function measure(input: Uint8Array): { used: number; made: number; literal?: SnappyElement } {
  let used = 0
  let made = 0
  while (used < input.length && made < PIECE_BYTES) {
    const element = elementAt(input, used)
    if (!element) break
    const { tagBytes, length, distance } = element
    if (distance === null && length > SHORT_LITERAL) return { used, made, literal: element }
    const next = used + tagBytes + (distance === null ? length : 0)
    if (next > input.length) break
    used = next
    made += length
  }
  return { used, made }
}

function decodeAfter(history: Uint8Array, elements: Uint8Array, made: number): Uint8Array {
  const last = history.length - 1
  const prefix = last < 0 ? [] : [Uint8Array.of(LITERAL_TAG, last, last >>> 8), history]
  const output = borrowSnappyElements(concatBytes([...prefix, elements]), history.length + made)
  if (output?.length !== history.length + made) throw damaged('snappy')
  return output.subarray(history.length)
}

export function snappyDecoder(): StreamDecoder {
  let state: State = { hasBegun: false, history: NO_BYTES, literal: 0 }
  const give = (used: number, output: Uint8Array, literal: number): ReturnType<StreamDecoder['step']> => {
    const kept = state.history.subarray(Math.max(0, state.history.length + output.length - HISTORY_BYTES))
    state = { hasBegun: true, history: concatBytes([kept, output.subarray(-HISTORY_BYTES)]), literal }
    return { used, output }
  }
  return {
    wanted: () => (state.literal > 0 ? 1 : TAG_BYTES + SHORT_LITERAL),
    hasEnded: () => state.literal === 0,
    step(input) {
      // The data starts with its decompressed length, as a varint.
      if (!state.hasBegun) return give(input.subarray(0, TAG_BYTES).findIndex((byte) => byte < 128) + 1, NO_BYTES, 0)
      if (state.literal > 0) {
        const output = input.subarray(0, state.literal)
        return give(output.length, output, state.literal - output.length)
      }
      const { used, made, literal } = measure(input)
      const output = made > 0 ? decodeAfter(state.history, input.subarray(0, used), made) : NO_BYTES
      return give(used + (literal?.tagBytes ?? 0), output, literal?.length ?? 0)
    },
    save() {
      const saved = state
      return { bytes: HISTORY_BYTES, restore: () => void (state = saved) }
    },
  }
}
