import type { Schema } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { formatBytes } from '../../core/text/format.ts'
import { metadataText } from '../arrow/metadata.ts'
import { checkpoint, type Context } from '../context.ts'
import { cutShort } from '../damage.ts'
import type { ByteSource } from '../sources/source.ts'
import type { Codec } from '../table.ts'
import { decodeSchema, type DictionaryIds } from './decode-schema.ts'
import * as fb from './fb.ts'
import { CheckedBuffer, damaged, toCount } from './flatbuffer.ts'
import { decodeMessage, FILE_MAGIC, headerOf, int32At, metadataSpan, padded } from './message.ts'

/** Where a batch's message lies, and what its header says of it. */
export interface Block {
  offset: number
  headerLength: number
  bodyLength: number
  rows: number
  codec: Codec
  /** Set for a dictionary batch. */
  dictionary?: { id: bigint; isDelta: boolean }
}

export interface Directory {
  schema: Schema
  dictionaryIds: DictionaryIds
  blocks: Block[]
}

/** Neighbouring small batches are fetched together, in reads of about this size. */
const WINDOW_BYTES = 2 ** 18
/** Holds most headers whole. */
const HEAD_BYTES = 4096
/** How many headers are asked for at once. */
export const PARALLEL_READS = 16

export function recordBatchOf(message: fb.Message): fb.RecordBatch {
  if (message.headerType() !== fb.MessageHeader.DictionaryBatch)
    return headerOf(message, fb.MessageHeader.RecordBatch, new fb.RecordBatch())
  const batch = headerOf(message, fb.MessageHeader.DictionaryBatch, new fb.DictionaryBatch()).data()
  if (!batch) throw damaged('a dictionary has no values')
  return batch
}

function codecOf(batch: fb.RecordBatch): Codec {
  const codec = batch.compression()?.codec()
  if (codec === undefined) return 'none'
  if (codec === fb.CompressionType.LZ4_FRAME) return 'lz4'
  if (codec === fb.CompressionType.ZSTD) return 'zstd'
  throw damaged(`a batch has the unknown compression ${String(codec)}`)
}

function describe(source: ByteSource, offset: number, header: Uint8Array): Block {
  const message = decodeMessage(header)
  const batch = recordBatchOf(message)
  const bodyLength = toCount(message.bodyLength(), "a batch's size")
  const rows = toCount(batch.length(), "a batch's row count")
  if (batch.nodesLength() > 0 && batch.nodes(0)!.length() !== batch.length())
    throw damaged('a batch and its first column differ in length')
  checkEnd(source, offset + header.length + bodyLength)
  const block: Block = { offset, headerLength: header.length, bodyLength, rows, codec: codecOf(batch) }
  if (message.headerType() === fb.MessageHeader.DictionaryBatch) {
    const dictionary = headerOf(message, fb.MessageHeader.DictionaryBatch, new fb.DictionaryBatch())
    block.dictionary = { id: dictionary.id(), isDelta: dictionary.isDelta() }
  }
  return block
}

function checkEnd(source: ByteSource, end: number): void {
  if (end <= source.length) return
  throw cutShort(
    `The Arrow data is truncated or damaged: a message ends ${formatBytes(end - source.length)} past the end of the file`,
  )
}

function readSchema(schema: fb.Schema): Omit<Directory, 'blocks'> {
  if (schema.endianness() !== fb.Endianness.Little)
    throw new UserError('Big-endian Arrow data is not supported; read it with pyarrow and save it again')
  const dictionaryIds: DictionaryIds = new Map()
  return { schema: decodeSchema(schema, dictionaryIds), dictionaryIds }
}

/** An IPC file ends with its footer, the footer's length and the magic. Only the headers give the row counts. */
export async function readFileDirectory(source: ByteSource, context: Context): Promise<Directory> {
  const tailLength = 4 + FILE_MAGIC.length
  const footerEnd = Math.max(0, source.length - tailLength)
  const tail = await source.read(footerEnd, source.length - footerEnd, context)
  if (metadataText(tail.subarray(4)) !== FILE_MAGIC)
    throw cutShort('The Arrow file is truncated: its footer is missing')
  const footerLength = int32At(tail, 0)
  if (footerLength <= 0 || footerLength > footerEnd) throw damaged("the footer's length does not fit the file")
  checkSize('The Arrow footer', footerLength, LIMITS.metadataBytes)
  const bytes = await source.read(footerEnd - footerLength, footerLength, context)
  const footer = fb.Footer.getRootAsFooter(new CheckedBuffer(bytes))
  const schema = footer.schema()
  if (!schema) throw damaged('the footer has no schema')
  const described = readSchema(schema)

  const entries = [
    ...Array.from({ length: footer.dictionariesLength() }, (_, index) => footer.dictionaries(index)!),
    ...Array.from({ length: footer.recordBatchesLength() }, (_, index) => footer.recordBatches(index)!),
  ]
  const groups = groupHeaders(entries)
  const blocks: Block[] = []
  for (let first = 0; first < groups.length; first += PARALLEL_READS) {
    await checkpoint(context)
    const some = groups.slice(first, first + PARALLEL_READS)
    const found = await Promise.all(some.map((group) => describeGroup(source, group, context)))
    for (const block of found.flat()) blocks.push(block)
    report(context, source, blocks.at(-1)!.offset)
  }
  if (blocks.some((block, index) => index < footer.dictionariesLength() !== (block.dictionary !== undefined)))
    throw damaged('the footer mistakes a dictionary for a batch')
  return { ...described, blocks }
}

type Span = { start: number; end: number }

function groupHeaders(entries: fb.Block[]): Span[][] {
  const groups: Span[][] = []
  for (const entry of entries) {
    const start = toCount(entry.offset(), "a batch's position")
    checkSize("An Arrow batch's header", entry.metaDataLength(), LIMITS.metadataBytes)
    const span = { start, end: start + entry.metaDataLength() }
    const group = groups.at(-1)
    const gap = group ? start - group.at(-1)!.end : -1
    if (group && gap >= 0 && gap < WINDOW_BYTES / 8 && span.end - group[0].start < WINDOW_BYTES) group.push(span)
    else groups.push([span])
  }
  return groups
}

async function describeGroup(source: ByteSource, spans: Span[], context: Context): Promise<Block[]> {
  const base = spans[0].start
  const bytes = await source.read(base, spans.at(-1)!.end - base, context)
  return spans.map(({ start, end }) => {
    const header = bytes.subarray(start - base, end - base)
    if (padded(metadataSpan(header).end) !== padded(header.length))
      throw damaged("the footer and a batch disagree on a header's size")
    return describe(source, start, header)
  })
}

/** A stream has no index: each message says where the next begins. The end marker is optional. */
export async function readStreamDirectory(source: ByteSource, context: Context): Promise<Directory> {
  let window: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array() }
  const bytesAt = async (start: number, length: number, ahead: number): Promise<Uint8Array> => {
    if (start + length > window.start + window.bytes.length)
      window = {
        start,
        bytes: await source.read(start, Math.min(Math.max(length, ahead), source.length - start), context),
      }
    return window.bytes.subarray(start - window.start, start - window.start + length)
  }
  const headerAt = async (offset: number, ahead: number): Promise<Uint8Array | null> => {
    const { start, end } = metadataSpan(await bytesAt(offset, 8, ahead))
    if (start === end) return null
    checkEnd(source, offset + end)
    checkSize("An Arrow message's header", end, LIMITS.metadataBytes)
    return bytesAt(offset, end, ahead)
  }

  const first = await headerAt(0, HEAD_BYTES)
  if (!first) throw cutShort('The Arrow stream is empty: it has no schema')
  const described = readSchema(headerOf(decodeMessage(first), fb.MessageHeader.Schema, new fb.Schema()))
  const blocks: Block[] = []
  let [offset, stride, guessedTo] = [first.length, Infinity, 0]
  while (offset < source.length) {
    await checkpoint(context)
    const header = await headerAt(offset, stride < WINDOW_BYTES / 8 ? WINDOW_BYTES : HEAD_BYTES)
    if (!header) break
    const block = describe(source, offset, header)
    blocks.push(block)
    const repeats = stride === header.length + block.bodyLength
    stride = header.length + block.bodyLength
    offset += stride
    report(context, source, offset)
    if (source.remote && repeats && stride >= WINDOW_BYTES / 8 && offset >= guessedTo) {
      await prefetchHeaders(source, offset, stride, context)
      guessedTo = offset + PARALLEL_READS * stride
    }
  }
  return { ...described, blocks }
}

/** Batches of fixed shapes repeat their size, so the next headers can reach the source's cache in one round trip. */
async function prefetchHeaders(source: ByteSource, offset: number, stride: number, context: Context): Promise<void> {
  const starts = Array.from({ length: PARALLEL_READS }, (_, index) => offset + index * stride)
  const inFile = starts.filter((start) => start + HEAD_BYTES <= source.length)
  await Promise.all(inFile.map((start) => source.read(start, HEAD_BYTES, context)))
}

function report(context: Context, source: ByteSource, done: number): void {
  context.onProgress?.({ label: 'Counting rows', done, total: source.length, unit: 'bytes' })
}
