import { DataType, type Int, type Schema } from 'apache-arrow'
import { Builder } from 'flatbuffers'
import { bytesOf } from '../../core/tensor/dtype.ts'
import type { ArrayData } from '../arrow/array.ts'
import { compactDictionary, indexCapacity } from '../arrow/dictionary.ts'
import { metadataBytes } from '../arrow/metadata.ts'
import { sliceArray } from '../arrow/slice.ts'
import { childFields, RUN_END_ENCODED } from '../arrow/types.ts'
import type { Context } from '../context.ts'
import type { CreateWriter, EncodedBatch } from '../writers/writer.ts'
import { type Compression, encodeBatch, type EncodedMessage, loadCompression } from './encode-batch.ts'
import { encodeSchema } from './encode-schema.ts'
import * as fb from './fb.ts'
import { endOfStream, FILE_MAGIC } from './message.ts'
import { encodeSchemaMessage } from './schema-message.ts'
import {
  type FlatMessage,
  flattenForFile,
  flattenForStream,
  mergedDictionaries,
  slotsOf,
} from './write-dictionaries.ts'

type MessageSize = Omit<EncodedMessage, 'chunks'>
type PlacedMessage = MessageSize & { offset: number }

export const createIpcStreamWriter: CreateWriter = async (schema, codec) => {
  const compression = await loadCompression(codec)
  const types = schema.fields.map((field) => field.type)
  const slots = slotsOf(schema.fields)
  return {
    sequential: slots.length > 0,
    async encode(columns, context) {
      const messages = splitToFit(types, columns).flatMap((part) => flattenForStream(types, part, slots))
      return { rows: columns[0]?.length ?? 0, ...(await encodeMessages(messages, compression, context)) }
    },
    begin: () => [encodeSchemaMessage(schema)],
    append: (batch) => batch.chunks,
    finish: async () => [endOfStream()],
  }
}

/** A file is the magic padded to 8 bytes, a stream, a footer that lists its messages, that footer's length and the magic. */
export const createIpcFileWriter: CreateWriter = async (schema, codec) => {
  const compression = await loadCompression(codec)
  const types = schema.fields.map((field) => field.type)
  const slots = slotsOf(schema.fields)
  const head = [metadataBytes(`${FILE_MAGIC}\0\0`), encodeSchemaMessage(schema)]
  const batches: PlacedMessage[] = []
  let position = head[0].length + head[1].length
  const place = (size: MessageSize): PlacedMessage => {
    const offset = position
    position += size.headerLength + size.bodyLength
    return { ...size, offset }
  }
  return {
    sequential: slots.length > 0,
    async encode(columns, context) {
      const messages = splitToFit(types, columns).map((part) => ({
        batch: flattenForFile(types, part, slots),
        dictionaryId: null,
      }))
      return { rows: columns[0]?.length ?? 0, ...(await encodeMessages(messages, compression, context)) }
    },
    begin: () => head,
    append({ chunks, note }: EncodedBatch<MessageSize[]>) {
      batches.push(...note.map(place))
      return chunks
    },
    async finish() {
      const { chunks, note } = await encodeMessages(mergedDictionaries(slots), compression, {})
      const footer = encodeFooter(schema, note.map(place), batches)
      return [...chunks, endOfStream(), footer, bytesOf(Int32Array.of(footer.length)), metadataBytes(FILE_MAGIC)]
    },
  }
}

async function encodeMessages(
  messages: FlatMessage[],
  compression: Compression | null,
  context: Context,
): Promise<{ chunks: Uint8Array[]; note: MessageSize[] }> {
  const encoded: EncodedMessage[] = []
  for (const { batch, dictionaryId } of messages)
    encoded.push(await encodeBatch(batch, dictionaryId, compression, context))
  return {
    chunks: encoded.flatMap((message) => message.chunks),
    note: encoded.map(({ headerLength, bodyLength }) => ({ headerLength, bodyLength })),
  }
}

/** Rows that came from several batches may together be too many for a narrow run end or dictionary index. */
function splitToFit(types: DataType[], columns: ArrayData[]): ArrayData[][] {
  const rows = columns[0]?.length ?? 0
  if (rows <= 1 || types.every((type, index) => fits(type, columns[index]))) return [columns]
  const part = (start: number, end: number): ArrayData[][] =>
    splitToFit(
      types,
      columns.map((column) => sliceArray(column, start, end)),
    )
  return [...part(0, rows >>> 1), ...part(rows >>> 1, rows)]
}

function fits(type: DataType, array: ArrayData): boolean {
  if (DataType.isDictionary(type)) {
    const capacity = indexCapacity(type.indices)
    return array.dictionary!.length <= capacity || compactDictionary(array).dictionary!.length <= capacity
  }
  if (type.typeId === RUN_END_ENCODED && array.length >= indexCapacity(type.children[0].type as Int)) return false
  return childFields(type).every((field, index) => fits(field.type, array.children[index]))
}

function encodeFooter(schema: Schema, dictionaries: PlacedMessage[], batches: PlacedMessage[]): Uint8Array {
  const builder = new Builder()
  const encodedSchema = encodeSchema(builder, schema)
  const [dictionaryBlocks, batchBlocks] = [dictionaries, batches].map((messages) => {
    fb.Footer.startRecordBatchesVector(builder, messages.length)
    for (const { offset, headerLength, bodyLength } of messages.toReversed())
      fb.Block.createBlock(builder, BigInt(offset), headerLength, BigInt(bodyLength))
    return builder.endVector()
  })
  fb.Footer.startFooter(builder)
  fb.Footer.addVersion(builder, fb.MetadataVersion.V5)
  fb.Footer.addSchema(builder, encodedSchema)
  fb.Footer.addDictionaries(builder, dictionaryBlocks)
  fb.Footer.addRecordBatches(builder, batchBlocks)
  builder.finish(fb.Footer.endFooter(builder))
  return builder.asUint8Array()
}
