import { UserError } from '../../../core/errors.ts'
import { concatBytes } from '../../arrow/concat.ts'
import { type Decompress, loadDecompressor } from '../../codecs/index.ts'
import { CODECS, HADOOP_LZ4 } from '../format.ts'
import { viewOf } from './thrift.ts'

/** Even of a module that is loaded, an import takes longer than a small page. */
const loaded: Decompress[] = []

export async function loadPageDecompressor(codec: number): Promise<Decompress> {
  const decompress = (loaded[codec] ??= await loadDecompressor(CODECS[codec]))
  if (codec !== HADOOP_LZ4) return decompress
  // Hadoop and later Arrow versions frame the blocks; early Arrow and fastparquet wrote one bare block.
  return (input, size) => inflateFrames(input, size, decompress) ?? decompress(input, size)
}

/** Each frame is a big-endian decompressed size and stored size, then a block. Null if `input` is not framed. */
function inflateFrames(input: Uint8Array, size: number, decompress: Decompress): Uint8Array | null {
  const view = viewOf(input)
  const parts: Uint8Array[] = []
  let at = 0
  while (at + 8 <= input.length) {
    const [inflated, stored] = [view.getUint32(at), view.getUint32(at + 4)]
    const block = input.subarray(at + 8, (at += 8 + stored))
    if (at > input.length || (size -= inflated) < 0) return null
    try {
      parts.push(decompress(block, inflated))
    } catch (error) {
      if (error instanceof UserError) return null
      throw error
    }
  }
  return at === input.length && size === 0 ? concatBytes(parts) : null
}
