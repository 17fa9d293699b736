import { gzipSync } from 'fflate'

export function compressGzip(input: Uint8Array): Uint8Array {
  // No time stamp, so that the same data gives the same file.
  return gzipSync(input, { level: 3, mtime: 0 })
}
