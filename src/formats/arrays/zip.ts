import { type FileEntry, Reader, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js'
import { allocateNew, reusing } from '../../core/buffers/allocate.ts'
import { isAbort, messageOf, UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { type RunningCrc, runningCrc } from '../codecs/running-crc.ts'
import { inflatedSource } from '../codecs/stream.ts'
import { checkpoint, type Context } from '../context.ts'
import { cutShort } from '../damage.ts'
import { startsWith } from '../magic.ts'
import { type ByteSource, checkRange } from '../sources/source.ts'

// PKWARE's APPNOTE.TXT. The library reads the directory; members are read here, since it cannot read them by range.

export type { FileEntry }
export const [STORED, DEFLATED] = [0, 8]
const LOCAL_HEADER_BYTES = 30
const CATCH_UP_BYTES = 2 ** 22
/** Well below one thread's share of a whole pass, so that only a sample of a large member goes unchecked. */
const LEAST_SHARE = 1 / 32

class RangeReader extends Reader<ByteSource> {
  readonly #source: ByteSource
  readonly #context: Context

  constructor(source: ByteSource, context: Context) {
    super(source)
    this.#source = source
    this.#context = context
    this.size = source.length
  }

  override async readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    const available = Math.min(length, this.size - offset)
    checkSize('The zip directory', available, LIMITS.metadataBytes)
    return new Uint8Array(await this.#source.read(offset, available, this.#context))
  }
}

export async function listMembers(source: ByteSource, context: Context): Promise<FileEntry[]> {
  try {
    const entries = await new ZipReader(new RangeReader(source, context)).getEntries()
    return entries.filter((entry) => !entry.directory)
  } catch (error) {
    if (error instanceof UserError || isAbort(error)) throw error
    throw cutShort(`The zip archive is truncated or damaged: its directory cannot be read (${messageOf(error)})`)
  }
}

export async function openMember(source: ByteSource, entry: FileEntry, context: Context): Promise<ByteSource> {
  const { compressionMethod: method, compressedSize: length, uncompressedSize: inflatedLength } = entry
  if (entry.encrypted) throw new UserError('The array is encrypted')
  if (method !== STORED && method !== DEFLATED) {
    throw new UserError(`The array is compressed with zip method ${method}; only numpy's stored and deflated ones open`)
  }
  const header = await source.read(entry.offset, LOCAL_HEADER_BYTES, context)
  if (!startsWith(header, 'PK\x03\x04')) throw new UserError('The zip archive is damaged: a member has no header')
  // The name and the extra field follow, and may differ in length from the directory's.
  const view = new DataView(header.buffer, header.byteOffset)
  const offset = entry.offset + LOCAL_HEADER_BYTES + view.getUint16(26, true) + view.getUint16(28, true)
  checkRange(source.length, offset, length)
  const crc =
    entry.signature === undefined ? undefined : await runningCrc('a zip member', inflatedLength, entry.signature)
  if (method === DEFLATED) {
    // Deflate shrinks data by at most 1,032 to 1.
    if (inflatedLength > length * 1032)
      throw new UserError('The zip archive is damaged: a member has an impossible size')
    return inflatedSource(source, { codec: 'deflate', offset, length, inflatedLength, crc })
  }
  if (length !== inflatedLength) throw new UserError('The zip archive is damaged: a stored member has two sizes')
  return storedMember(source, offset, length, crc)
}

/** Opening a member takes a read, and an archive may have thousands. */
export function memberOnFirstRead(source: ByteSource, entry: FileEntry): ByteSource {
  let member: ByteSource | undefined
  return {
    length: entry.uncompressedSize,
    remote: source.remote,
    async read(offset, count, context = {}) {
      const opened = member ?? (await openMember(source, entry, context))
      return (member ??= opened).read(offset, count, context)
    },
  }
}

function storedMember(source: ByteSource, offset: number, length: number, crc?: RunningCrc): ByteSource {
  let served = 0
  /** Threads share a pass between them, so the one that gets to the end also reads what the others took. */
  async function catchUp(end: number, context: Context): Promise<void> {
    const memory = reusing(allocateNew)
    while (crc && crc.summed < end) {
      await checkpoint(context)
      const at = crc.summed
      crc.add(at, await source.read(offset + at, Math.min(CATCH_UP_BYTES, end - at), context, memory))
    }
  }
  return {
    length,
    remote: source.remote,
    async read(start, count, context = {}) {
      checkRange(length, start, count)
      served += count
      const isPass = context.allocate && !source.remote && served + CATCH_UP_BYTES >= LEAST_SHARE * length
      if (isPass && start + count === length) await catchUp(start, context)
      const bytes = await source.read(offset + start, count, context)
      crc?.add(start, bytes)
      return bytes
    },
  }
}
