// RFC 1952: one or more members, each a header, DEFLATE data, a CRC-32 and a length.
import crc32 from 'crc-32'
import { ChecksumError } from '../damage.ts'
import { damaged } from './codec.ts'
import { deflateDecoder } from './deflate.ts'

const [HEADER_CRC, EXTRA, NAME, COMMENT] = [2, 4, 8, 16]
const TRAILER_BYTES = 8

function skipHeader(input: Uint8Array, start: number): number {
  const [first, second, method, flags] = input.subarray(start, start + 4)
  if (first !== 0x1f || second !== 0x8b || method !== 8) throw damaged('gzip')
  let at = start + 10
  if (flags & EXTRA) at += 2 + (input[at] | (input[at + 1] << 8))
  for (const text of [NAME, COMMENT]) if (flags & text) at = input.indexOf(0, at) + 1 || input.length
  return flags & HEADER_CRC ? at + 2 : at
}

export function decompressGzip(input: Uint8Array, outputLength: number): Uint8Array {
  const output = new Uint8Array(outputLength)
  const view = new DataView(input.buffer, input.byteOffset, input.length)
  let written = 0
  for (let at = 0; at < input.length; at += TRAILER_BYTES) {
    const [decoder, memberStart] = [deflateDecoder('gzip'), written]
    at = skipHeader(input, at)
    while (!decoder.hasEnded()) {
      const { used, output: piece } = decoder.step(input.subarray(at))
      if (used + piece.length === 0 || written + piece.length > outputLength) throw damaged('gzip')
      output.set(piece, written)
      at += used
      written += piece.length
    }
    const checksum = crc32.buf(output.subarray(memberStart, written))
    if (at + TRAILER_BYTES > input.length) throw damaged('gzip')
    if (view.getInt32(at, true) !== checksum) throw new ChecksumError('a gzip member')
  }
  if (written !== outputLength) throw damaged('gzip')
  return output
}
