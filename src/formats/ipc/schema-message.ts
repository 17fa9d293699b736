import type { Schema } from 'apache-arrow'
import { Builder } from 'flatbuffers'
import { decodeSchema } from './decode-schema.ts'
import { encodeSchema } from './encode-schema.ts'
import * as fb from './fb.ts'
import { decodeMessage, encodeMessage, headerOf } from './message.ts'

/** From the encapsulated message that begins an IPC stream, and that Parquet keeps under `ARROW:schema`. */
export function decodeSchemaMessage(bytes: Uint8Array): Schema {
  return decodeSchema(headerOf(decodeMessage(bytes), fb.MessageHeader.Schema, new fb.Schema()))
}

export function encodeSchemaMessage(schema: Schema): Uint8Array {
  const builder = new Builder()
  return encodeMessage(builder, fb.MessageHeader.Schema, encodeSchema(builder, schema), 0)
}
