import { UserError } from '../../core/errors.ts'
import { type ByteSource, checkRange } from './source.ts'

export function blobSource(blob: Blob): ByteSource {
  return {
    length: blob.size,
    async read(offset, length, context) {
      checkRange(blob.size, offset, length)
      context?.signal?.throwIfAborted()
      const buffer = await blob
        .slice(offset, offset + length)
        .arrayBuffer()
        .catch((error: unknown) => {
          if (error instanceof DOMException) return null
          throw error
        })
      if (buffer?.byteLength === length) return new Uint8Array(buffer)
      // A picked file is a snapshot: browsers refuse to read it once the file on disk differs (File API, section 4).
      throw new UserError('The file can no longer be read: it was changed, moved or removed. Open it again')
    },
  }
}
