import { Builder } from 'flatbuffers'
import { UserError } from '../../core/errors.ts'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { type Compress, loadCompressor } from '../codecs/index.ts'
import { loadLz4FrameCompressor } from '../codecs/stream.ts'
import { checkpoint, type Context } from '../context.ts'
import type { Codec } from '../table.ts'
import * as fb from './fb.ts'
import type { FlatBatch } from './flatten.ts'
import { encodeMessage, padded } from './message.ts'

export interface Compression {
  type: fb.CompressionType
  compress: Compress
}

export interface EncodedMessage {
  chunks: Uint8Array[]
  headerLength: number
  bodyLength: number
}

export async function loadCompression(codec: Codec): Promise<Compression | null> {
  if (codec === 'none') return null
  if (codec === 'lz4') return { type: fb.CompressionType.LZ4_FRAME, compress: await loadLz4FrameCompressor() }
  if (codec === 'zstd') return { type: fb.CompressionType.ZSTD, compress: await loadCompressor('zstd') }
  throw new UserError(`Arrow IPC has no ${codec} compression; choose none, lz4 or zstd`)
}

/** A record batch, or with `dictionaryId` the values of that dictionary. */
export async function encodeBatch(
  batch: FlatBatch,
  dictionaryId: number | null,
  compression: Compression | null,
  context: Context,
): Promise<EncodedMessage> {
  const body: Uint8Array[] = []
  const spans: [offset: number, length: number][] = []
  let bodyLength = 0
  for (const buffer of batch.buffers) {
    await checkpoint(context)
    const parts =
      compression && buffer.length > 0
        ? [bytesOf(BigInt64Array.of(BigInt(buffer.length))), compression.compress(buffer)]
        : [buffer]
    const length = parts.reduce((sum, part) => sum + part.length, 0)
    body.push(...parts, new Uint8Array(padded(length) - length))
    spans.push([bodyLength, length])
    bodyLength += padded(length)
  }

  const builder = new Builder()
  const recordBatch = encodeRecordBatch(builder, batch, spans, compression)
  const header =
    dictionaryId === null
      ? encodeMessage(builder, fb.MessageHeader.RecordBatch, recordBatch, bodyLength)
      : encodeMessage(
          builder,
          fb.MessageHeader.DictionaryBatch,
          encodeDictionaryBatch(builder, dictionaryId, recordBatch),
          bodyLength,
        )
  return { chunks: [header, ...body.filter((chunk) => chunk.length > 0)], headerLength: header.length, bodyLength }
}

// flatbuffers are built back to front, so a vector of structs takes its items in reverse.
function encodeRecordBatch(
  builder: Builder,
  batch: FlatBatch,
  spans: [number, number][],
  compression: Compression | null,
): number {
  fb.RecordBatch.startNodesVector(builder, batch.nodes.length)
  for (const { length, nullCount } of batch.nodes.toReversed())
    fb.FieldNode.createFieldNode(builder, BigInt(length), BigInt(nullCount))
  const nodes = builder.endVector()
  fb.RecordBatch.startBuffersVector(builder, spans.length)
  for (const [offset, length] of spans.toReversed()) fb.Buffer.createBuffer(builder, BigInt(offset), BigInt(length))
  const buffers = builder.endVector()
  const counts = batch.variadicCounts.map(BigInt)
  const variadic = counts.length > 0 ? fb.RecordBatch.createVariadicBufferCountsVector(builder, counts) : 0
  const codec = compression
    ? fb.BodyCompression.createBodyCompression(builder, compression.type, fb.BodyCompressionMethod.BUFFER)
    : 0
  fb.RecordBatch.startRecordBatch(builder)
  fb.RecordBatch.addLength(builder, BigInt(batch.rows))
  fb.RecordBatch.addNodes(builder, nodes)
  fb.RecordBatch.addBuffers(builder, buffers)
  fb.RecordBatch.addCompression(builder, codec)
  fb.RecordBatch.addVariadicBufferCounts(builder, variadic)
  return fb.RecordBatch.endRecordBatch(builder)
}

function encodeDictionaryBatch(builder: Builder, id: number, recordBatch: number): number {
  fb.DictionaryBatch.startDictionaryBatch(builder)
  fb.DictionaryBatch.addId(builder, BigInt(id))
  fb.DictionaryBatch.addData(builder, recordBatch)
  return fb.DictionaryBatch.endDictionaryBatch(builder)
}
