import type { Allocate } from '../../../core/buffers/allocate.ts'
import type { Context } from '../../context.ts'
import { type ByteSource, checkRange } from '../../sources/source.ts'

const BLOCK = 2 ** 20
const REMOTE_BLOCK = 2 ** 23
/** A browser reads a file twice as fast in pieces of a batch as in pieces of a page. */
const PASS_BLOCK = 2 ** 24
const HEADER_BLOCK = 2 ** 14

/** One pass through a column's pages. It keeps the last block that it read, so that small pages share a read. */
export class ByteWindow {
  /** How far the pass is expected to go. Reads take in what lies before it, up to a block. */
  horizon = 0
  readonly context: Context
  readonly source: ByteSource
  private readonly allocate: Allocate | undefined
  private readonly block: number | null
  private start = 0
  private bytes: Uint8Array = new Uint8Array()

  /** With `allocate`, it reads all that lies before the horizon, headers too. */
  constructor(source: ByteSource, context: Context, allocate?: Allocate) {
    this.source = source
    this.context = context
    this.allocate = allocate
    this.block = source.remote ? REMOTE_BLOCK : allocate ? PASS_BLOCK : null
  }

  holds(offset: number, length = 1): boolean {
    return offset >= this.start && offset + length <= this.start + this.bytes.length
  }

  /** `extra` bytes more are likely to be wanted next. */
  async read(offset: number, length: number, extra = 0, block = this.block ?? BLOCK): Promise<Uint8Array> {
    if (!this.holds(offset, length)) {
      checkRange(this.source.length, offset, length)

      // A page that straddles the block's end is read twice, so only small ones read ahead.
      const ahead = length <= block / 4 ? Math.min(block, this.horizon - offset) : 0
      const wanted = Math.min(Math.max(length + extra, Math.ceil(ahead)), this.source.length - offset)
      this.bytes = await this.source.read(offset, wanted, this.context, this.allocate)
      this.start = offset
    }
    return this.bytes.subarray(offset - this.start, offset - this.start + length)
  }

  /** Fewer bytes where the file ends first. The page after a header may be large, so little is read ahead from a disk. */
  readHeader(offset: number, length: number): Promise<Uint8Array> {
    const available = Math.max(Math.min(length, this.source.length - offset), 0)
    return this.read(offset, available, 0, this.block ?? HEADER_BLOCK)
  }
}
