import type { Builder } from 'flatbuffers'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { cutShort } from '../damage.ts'
import * as fb from './fb.ts'
import { CheckedBuffer, damaged } from './flatbuffer.ts'

// An encapsulated message is this marker, the length of its metadata, that metadata padded to 8 bytes, then its body.
// Before Arrow 0.15 there was no marker. A length of 0 ends a stream.
const CONTINUATION = -1

export function endOfStream(): Uint8Array {
  return bytesOf(Int32Array.of(CONTINUATION, 0))
}

/** Begins and ends an IPC file. */
export const FILE_MAGIC = 'ARROW1'

export function padded(length: number): number {
  return Math.ceil(length / 8) * 8
}

export function int32At(bytes: Uint8Array, offset: number): number {
  if (offset + 4 > bytes.length) throw cutShort('The Arrow data is truncated: it ends inside a message')
  return new DataView(bytes.buffer, bytes.byteOffset + offset, 4).getInt32(0, true)
}

/** Where the metadata lies within a message that begins with `head`. */
export function metadataSpan(head: Uint8Array): { start: number; end: number } {
  const start = int32At(head, 0) === CONTINUATION ? 8 : 4
  const length = int32At(head, start - 4)
  if (length < 0) throw damaged('a message has a negative length')
  return { start, end: start + length }
}

export function decodeMessage(bytes: Uint8Array): fb.Message {
  const { start, end } = metadataSpan(bytes)
  const message = fb.Message.getRootAsMessage(new CheckedBuffer(bytes.subarray(start, end)))
  if (message.version() < fb.MetadataVersion.V4)
    throw new UserError(
      'The Arrow data is damaged, or in a format from before Arrow 0.8 (2017), which is not supported',
    )
  return message
}

export function headerOf<Header>(message: fb.Message, type: fb.MessageHeader, header: Header): Header {
  if (message.headerType() === type && message.header(header)) return header
  const found = fb.MessageHeader[message.headerType()] ?? 'unknown'
  throw new UserError(
    `The Arrow data is damaged or is not a table: expected a ${fb.MessageHeader[type]} message, found ${found}`,
  )
}

/** Everything up to the body. */
export function encodeMessage(
  builder: Builder,
  type: fb.MessageHeader,
  header: number,
  bodyLength: number,
): Uint8Array {
  builder.finish(fb.Message.createMessage(builder, fb.MetadataVersion.V5, type, header, BigInt(bodyLength), 0))
  const metadata = builder.asUint8Array()
  const bytes = new Uint8Array(8 + padded(metadata.length))
  new Int32Array(bytes.buffer).set([CONTINUATION, bytes.length - 8])
  bytes.set(metadata, 8)
  return bytes
}
