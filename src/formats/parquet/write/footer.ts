import type { Schema } from 'apache-arrow'
import { bytesOf } from '../../../core/tensor/dtype.ts'
import { metadataBytes } from '../../arrow/metadata.ts'
import { encodeSchemaMessage } from '../../ipc/schema-message.ts'
import { MAGIC, type SchemaElement, STORED_SCHEMA, type Thrift } from '../format.ts'
import type { ChunkNote } from './chunk.ts'
import type { ColumnPlan } from './schema.ts'
import { logicalThrift, thriftBytes } from './thrift.ts'

export interface PlacedGroup {
  /** Where its first chunk starts. The others follow without gaps. */
  offset: number
  rows: number
  chunks: ChunkNote[]
}

export interface FilePlan {
  schema: Schema
  elements: SchemaElement[]
  columns: ColumnPlan[]
  codec: number
}

/** All that follows the last row group, which ends at `offset`: the offset indexes, then the footer. */
export function encodeTail(plan: FilePlan, groups: PlacedGroup[], offset: number): Uint8Array[] {
  const indexes: Uint8Array[] = []
  // An index promises that pages start on rows, and some readers want one for every chunk or for none.
  const isIndexed = !groups.some(({ chunks }) => chunks.some(({ splitsRows }) => splitsRows))
  const rowGroups = groups.map((group): Thrift => {
    let start = group.offset
    const chunks = group.chunks.map((note, column): Thrift => {
      const chunk: Thrift = { field_2: 0n, field_3: chunkMetadata(note, start, plan.columns[column], plan.codec) }
      if (isIndexed) {
        const index = offsetIndex(note, start)
        chunk.field_4 = BigInt(offset)
        chunk.field_5 = index.length
        indexes.push(index)
        offset += index.length
      }
      start += note.storedBytes
      return chunk
    })
    return {
      field_1: chunks,
      field_2: BigInt(group.chunks.reduce((sum, note) => sum + note.plainBytes, 0)),
      field_3: BigInt(group.rows),
      field_5: BigInt(group.offset),
      field_6: BigInt(start - group.offset),
    }
  })
  const footer = thriftBytes({
    field_1: 2,
    field_2: plan.elements.map(elementThrift),
    field_3: BigInt(groups.reduce((sum, group) => sum + group.rows, 0)),
    field_4: rowGroups,
    field_5: fileMetadata(plan.schema),
    field_6: 'stridescope',
    // Statistics follow the order that each column's type defines.
    field_7: plan.columns.map(() => ({ field_1: {} })),
  })
  return [...indexes, footer, bytesOf(Uint32Array.of(footer.length)), metadataBytes(MAGIC)]
}

function elementThrift(element: SchemaElement): Thrift {
  return {
    field_1: element.physical,
    field_2: element.length,
    field_3: element.repetition,
    field_4: metadataBytes(element.name),
    field_5: element.childCount,
    field_6: element.converted,
    field_7: element.scale,
    field_8: element.precision,
    field_9: element.fieldId,
    field_10: element.logical && logicalThrift(element.logical),
  }
}

function offsetIndex({ pages }: ChunkNote, start: number): Uint8Array {
  const locations = pages.map(({ offset, size, firstRow }) => ({
    field_1: BigInt(start + offset),
    field_2: size,
    field_3: BigInt(firstRow),
  }))
  return thriftBytes({ field_1: locations })
}

function chunkMetadata(note: ChunkNote, start: number, column: ColumnPlan, codec: number): Thrift {
  const dictionaryBytes = note.pages[0].offset
  return {
    field_1: column.storage.physical,
    field_2: note.encodings,
    field_3: column.names.map(metadataBytes),
    field_4: codec,
    field_5: BigInt(note.entries),
    field_6: BigInt(note.plainBytes),
    field_7: BigInt(note.storedBytes),
    field_9: BigInt(start + dictionaryBytes),
    field_11: dictionaryBytes > 0 ? BigInt(start) : undefined,
    field_12: note.statistics,
    field_16: note.byteArrayBytes === undefined ? undefined : { field_1: BigInt(note.byteArrayBytes) },
  }
}

/** Few enough to be the arguments of a call. */
const CHARACTERS_AT_ONCE = 2 ** 12

function base64Of(bytes: Uint8Array): string {
  let text = ''
  for (let at = 0; at < bytes.length; at += CHARACTERS_AT_ONCE)
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHARACTERS_AT_ONCE)) as string
  return btoa(text)
}

function fileMetadata(schema: Schema): Thrift[] {
  const stored = base64Of(encodeSchemaMessage(schema))
  const pairs = new Map([...schema.metadata, [STORED_SCHEMA, stored]])
  return Array.from(pairs, ([key, value]) => ({ field_1: metadataBytes(key), field_2: metadataBytes(value) }))
}
