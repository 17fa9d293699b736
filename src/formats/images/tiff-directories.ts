import { damagedPicture, viewOf } from './picture.ts'

/** It widens each count and offset to 64 bits. */
const BIG_TIFF = 43

/**
 * Walks the chain of directories, which geotiff would follow round a loop for ever. It also allocates as many values as
 * a tag declares before it looks for them.
 */
export function countDirectories(input: Uint8Array): number {
  const view = viewOf(input)
  const little = input[0] === 0x49
  const isBig = view.getUint16(2, little) === BIG_TIFF
  const word = (at: number): number => (isBig ? Number(view.getBigUint64(at, little)) : view.getUint32(at, little))
  const tagBytes = isBig ? 20 : 12
  const seen = new Set<number>()
  let walked = 0
  for (let directory = word(isBig ? 8 : 4); directory !== 0 && !seen.has(directory);) {
    seen.add(directory)
    const first = directory + (isBig ? 8 : 2)
    const end = first + tagBytes * (isBig ? word(directory) : view.getUint16(directory, little))
    walked += end - directory
    if (walked > input.length) throw damagedPicture('TIFF')
    for (let tag = first; tag < end; tag += tagBytes) if (word(tag + 4) > input.length) throw damagedPicture('TIFF')
    directory = word(end)
  }
  return seen.size
}
