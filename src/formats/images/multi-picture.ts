// MPO, by CIPA DC-007: whole JPEG files one after another, listed in a segment of the first.
import { damagedPicture, textAt, viewOf } from './picture.ts'
import { findTag } from './tags.ts'

const ENTRIES_TAG = 0xb002
const ENTRY_BYTES = 16
/** Classes of picture. Panoramas, stereo pairs and views from several angles are multi-frame. */
const UNDEFINED = 0
const MULTI_FRAME = 2
const PRIMARY = 3
/** Phones leave the class of gain and depth maps undefined, and name them in XMP or by ISO 21496. */
const COMPANION = /gainmap|hdrgm|depthdata|gdepth|auxiliaryimage|iso:ts:21496/i
const COMPANION_HEAD_BYTES = 2 ** 16

/** The pictures after the first, without its previews, gain maps and depth maps. The list starts at `start`. */
export function laterFrames(file: Uint8Array, start: number): Uint8Array[] {
  const list = file.subarray(start)
  const tag = findTag(list, ENTRIES_TAG)
  if (!tag) return []
  const entries = viewOf(list.subarray(tag.value, tag.value + tag.count))
  const frames: Uint8Array[] = []
  for (let at = ENTRY_BYTES; at + ENTRY_BYTES <= entries.byteLength; at += ENTRY_BYTES) {
    const [attributes, size, offset] = [0, 4, 8].map((field) => entries.getUint32(at + field, tag.littleEndian))
    const picture = list.subarray(offset, offset + size)
    // Editors often save the first picture alone, and keep the list.
    const isThere = textAt(picture, 0, 2) === '\xff\xd8'
    if (!isThere && frames.length === 0) continue
    if (!isFrame((attributes >>> 16) & 255, picture)) continue
    if (!isThere) throw damagedPicture('JPEG')
    frames.push(picture)
  }
  return frames
}

function isFrame(pictureClass: number, picture: Uint8Array): boolean {
  if (pictureClass !== UNDEFINED) return pictureClass === MULTI_FRAME || pictureClass === PRIMARY
  return !COMPANION.test(new TextDecoder('latin1').decode(picture.subarray(0, COMPANION_HEAD_BYTES)))
}
