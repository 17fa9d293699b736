// EXIF and Multi-Picture blocks are laid out as TIFF files.
import { textAt, viewOf } from './picture.ts'

const SHORT = 3

/** A tag of the first directory. `value` is its one number, or the offset of its `count` items. */
export function findTag(
  block: Uint8Array,
  id: number,
): { value: number; count: number; littleEndian: boolean } | undefined {
  if (block.length < 8) return undefined
  const view = viewOf(block)
  const littleEndian = textAt(block, 0, 2) === 'II'
  const directory = view.getUint32(4, littleEndian)
  const entries = directory + 2 <= block.length ? view.getUint16(directory, littleEndian) : 0
  const end = Math.min(block.length, directory + 2 + 12 * entries)
  for (let at = directory + 2; at + 12 <= end; at += 12) {
    if (view.getUint16(at, littleEndian) !== id) continue
    const isShort = view.getUint16(at + 2, littleEndian) === SHORT
    const value = isShort ? view.getUint16(at + 8, littleEndian) : view.getUint32(at + 8, littleEndian)
    return { value, count: view.getUint32(at + 4, littleEndian), littleEndian }
  }
  return undefined
}
