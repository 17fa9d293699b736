// https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md
import { createXXHash32, type IHasher } from 'hash-wasm'
import { ChecksumError } from '../damage.ts'
import { damaged, NO_BYTES, type StreamDecoder } from './codec.ts'
import { borrowLz4Block, SLACK, withLz } from './lz.ts'

const MAGIC = 0x184d2204
const SKIPPABLE_MAGIC = 0x184d2a5
/** The top bit of a block's size marks it as stored without compression. */
const STORED = 2 ** 31
const HISTORY_BYTES = 2 ** 16
const STEP_BYTES = 2 ** 19

const WRITTEN_BLOCK_BYTES = 2 ** 20
/** The magic number; version 1 with independent blocks; blocks of 1 MiB; the checksum of those two bytes. */
const WRITTEN_HEADER = [0x04, 0x22, 0x4d, 0x18, 0x60, 0x60, 0x51]

interface Frame {
  blockBytes: number
  blockChecksumBytes: number
  contentChecksumBytes: number
}

/** The magic number, the flags, the block size, the content's size and a byte of checksum. */
const LONGEST_HEADER = 15

/** Every decoder takes turns at one hasher, and keeps its own state of it. */
let sharedHasher: Promise<IHasher> | undefined

function sumOf(hasher: IHasher): number {
  return parseInt(hasher.digest(), 16)
}

/** Gives no frame for a skippable one. */
function readHeader(input: Uint8Array, view: DataView, hasher: IHasher): { length: number; frame: Frame | null } {
  const magic = view.getUint32(0, true)
  if (magic >>> 4 === SKIPPABLE_MAGIC) return { length: 8 + view.getUint32(4, true), frame: null }
  const [flags, sizeCode] = [view.getUint8(4), view.getUint8(5) >> 4]
  // Version 1, with no outside dictionary.
  if (magic !== MAGIC || (flags & 0xc3) !== 0x40 || sizeCode < 4 || sizeCode > 7) throw damaged('LZ4')
  const frame = {
    blockBytes: 4 ** (4 + sizeCode),
    blockChecksumBytes: flags & 0x10 ? 4 : 0,
    contentChecksumBytes: flags & 0x04,
  }
  const length = 7 + (flags & 0x08)
  const sum = sumOf(hasher.init().update(input.subarray(4, length - 1)))
  if (input[length - 1] !== ((sum >>> 8) & 255)) throw new ChecksumError("an LZ4 frame's header")
  return { length, frame }
}

interface State {
  frame: Frame | null
  /** The last output, which a linked block may refer to. */
  history: Uint8Array
  /** The hasher's state after the frame's output so far. */
  hashed: Uint8Array
  wanted: number
}

export async function lz4FrameDecoder(): Promise<StreamDecoder> {
  const hasher = await (sharedHasher ??= createXXHash32())
  const betweenFrames: State = { frame: null, history: NO_BYTES, hashed: hasher.init().save(), wanted: LONGEST_HEADER }
  /** Replaced whole, so that saving is free. */
  let state = betweenFrames

  function readBlocks(input: Uint8Array, view: DataView, frame: Frame): { used: number; output: Uint8Array } {
    const { blockBytes } = frame
    const bytes = HISTORY_BYTES + STEP_BYTES + 2 * (blockBytes + SLACK)
    return withLz(bytes, (kernel) => {
      const heap = kernel.reserve(bytes)
      const oldest = kernel.base + blockBytes + SLACK
      const start = oldest + state.history.length
      heap.set(state.history, oldest)
      let [used, to, wanted, ended] = [0, start, 4, false]
      while (!ended && to - start < STEP_BYTES && used + 4 <= input.length) {
        const word = view.getUint32(used, true)
        const size = word % STORED
        if (size > blockBytes) throw damaged('LZ4')
        const length = 4 + size + (word === 0 ? frame.contentChecksumBytes : frame.blockChecksumBytes)
        if (used + length > input.length) {
          wanted = length
          break
        }
        const block = input.subarray(used + 4, used + 4 + size)
        ended = word === 0
        const isSummed = !ended && frame.blockChecksumBytes > 0
        if (isSummed && sumOf(hasher.init().update(block)) !== view.getUint32(used + 4 + size, true))
          throw new ChecksumError('an LZ4 block')
        heap.set(block, word >= STORED ? to : kernel.base)
        const written =
          ended || word >= STORED ? size : kernel.exports.lz4Decompress(kernel.base, size, to, blockBytes, to - oldest)
        if (written < 0) throw damaged('LZ4')
        to += written
        used += length
      }
      const output = heap.subarray(start, to)
      let { hashed } = state
      if (frame.contentChecksumBytes > 0) {
        hashed = hasher.load(hashed).update(output).save()
        if (ended && sumOf(hasher) !== view.getUint32(used - 4, true)) throw new ChecksumError('an LZ4 frame')
      }
      state = ended
        ? betweenFrames
        : { frame, history: heap.slice(Math.max(oldest, to - HISTORY_BYTES), to), hashed, wanted }
      return { used, output }
    })
  }

  return {
    wanted: () => state.wanted,
    hasEnded: () => !state.frame,
    step(input) {
      const view = new DataView(input.buffer, input.byteOffset, input.length)
      if (state.frame) return readBlocks(input, view, state.frame)
      if (input.length < 8) throw damaged('LZ4')
      const { length, frame } = readHeader(input, view, hasher)
      state = { ...state, frame }
      return { used: length, output: NO_BYTES }
    },
    save() {
      const saved = state
      return { bytes: HISTORY_BYTES, restore: () => (state = saved) }
    },
  }
}

export function compressLz4Frame(input: Uint8Array): Uint8Array {
  const blocks = Math.ceil(input.length / WRITTEN_BLOCK_BYTES)
  const output = new Uint8Array(WRITTEN_HEADER.length + input.length + 4 * blocks + 4)
  const view = new DataView(output.buffer)
  output.set(WRITTEN_HEADER)
  let at = WRITTEN_HEADER.length
  for (let start = 0; start < input.length; start += WRITTEN_BLOCK_BYTES) {
    const plain = input.subarray(start, start + WRITTEN_BLOCK_BYTES)
    const packed = borrowLz4Block(plain)
    const block = packed.length < plain.length ? packed : plain
    view.setUint32(at, block.length + (block === plain ? STORED : 0), true)
    output.set(block, at + 4)
    at += 4 + block.length
  }
  // Four zero bytes end the frame.
  return output.subarray(0, at + 4)
}
