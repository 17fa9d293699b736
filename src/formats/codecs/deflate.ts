import crc32 from 'crc-32'
import { Gunzip, gzipSync, Inflate } from 'fflate'
import { damaged, NO_BYTES, type StreamDecoder } from './codec.ts'

/** fflate inflates all that it is given, up to 1,032 times the size, so it is given little at a time. */
const PIECE_BYTES = 2 ** 15

export function decompressGzip(input: Uint8Array, outputLength: number): Uint8Array {
  if (outputLength > input.length * 1032) throw damaged('gzip')
  const output = new Uint8Array(outputLength)
  let [written, memberStart] = [0, 0]
  // A member ends with the CRC-32 and the length of its data (RFC 1952, section 2.2), which fflate does not check.
  const checkMember = (end: number): void => {
    const declared = new DataView(input.buffer, input.byteOffset, input.length).getInt32(end - 8, true)
    if (declared !== crc32.buf(output.subarray(memberStart, written))) throw damaged('gzip')
    memberStart = written
  }
  const gunzip = new Gunzip((piece) => {
    output.set(piece, written)
    written += piece.length
  })
  gunzip.onmember = checkMember
  try {
    for (let at = 0; at < input.length; at += PIECE_BYTES) {
      gunzip.push(input.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= input.length)
    }
    checkMember(input.length)
  } catch {
    throw damaged('gzip')
  }
  if (written !== outputLength) throw damaged('gzip')
  return output
}

export function compressGzip(input: Uint8Array): Uint8Array {
  // No time stamp, so that the same data gives the same file.
  return gzipSync(input, { level: 3, mtime: 0 })
}

export function deflateDecoder(): StreamDecoder {
  let output: Uint8Array = NO_BYTES
  const inflate = new Inflate((piece) => (output = piece))
  return {
    wanted: () => 1,
    step(input) {
      const piece = input.subarray(0, PIECE_BYTES)
      output = NO_BYTES
      try {
        inflate.push(piece)
      } catch {
        throw damaged('deflate')
      }
      return { used: piece.length, output }
    },
  }
}
