// Baseline JPEG of one scan, grey or YCbCr, with the very values of libjpeg. `formats/images/jpeg-baseline.ts` reads the header.
import { widen, writeRgb } from './jpeg/colour'
import { buildCode, CODE_BYTES, readBlock, startInterval, ZIGZAG } from './jpeg/entropy'
import { writeSamples } from './jpeg/idct'

export const base: usize = __heap_base

const FIRST_RESTART = 0xd0
const END_OF_IMAGE = 0xd9

// For each of three components: its quantisation steps in rows, its block of coefficients, and its two codes.
const STEPS = memory.data(3 * 128, 16)
const BLOCKS = memory.data(3 * 128, 16)
const CODES = memory.data(6 * <i32>CODE_BYTES, 16)

/** The arguments are addresses of tables as the file has them. False if one is invalid. */
export function setComponent(component: usize, steps: usize, dcCode: usize, acCode: usize): bool {
  for (let index: usize = 0; index < 64; index++)
    store<u16>(STEPS + 128 * component + load<u8>(ZIGZAG + index), load<u8>(steps + index))
  const codes = CODES + 2 * component * CODE_BYTES
  return buildCode(codes, dcCode, true) && buildCode(codes + CODE_BYTES, acCode, false)
}

function decodeBlock(component: usize, to: usize, stride: usize): bool {
  const codes = CODES + 2 * component * CODE_BYTES
  if (!readBlock(codes, codes + CODE_BYTES, BLOCKS + 128 * component)) return false
  writeSamples(BLOCKS + 128 * component, STEPS + 128 * component, to, stride)
  return true
}

/**
 * Decodes `columns` × `rows` units, each `wide` × `tall` blocks of luma and one of each chroma, into planes that follow each
 * other. `room` is as for `startInterval`. False unless the scan is sound and the picture ends with it.
 */
export function decodeScan(
  from: usize,
  room: usize,
  interval: u32,
  components: u32,
  columns: u32,
  rows: u32,
  wide: u32,
  tall: u32,
  planes: usize,
): bool {
  const stride = 8 * columns
  const chromaBytes = 8 * rows * stride
  const chroma = planes + wide * tall * chromaBytes
  for (let unit: u32 = 0; unit < columns * rows; unit++) {
    if (unit % interval == 0) {
      if (unit > 0 && load<u8>(from, 1) != FIRST_RESTART + ((unit / interval - 1) & 7)) return false
      from = startInterval(unit > 0 ? from + 2 : from, room)
      memory.fill(BLOCKS, 0, 3 * 128)
    }
    const x = 8 * (unit % columns)
    const y = 8 * (unit / columns)
    for (let down: u32 = 0; down < tall; down++) {
      for (let across: u32 = 0; across < wide; across++) {
        const to = planes + (y * tall + 8 * down) * wide * stride + x * wide + 8 * across
        if (!decodeBlock(0, to, wide * stride)) return false
      }
    }
    for (let component: u32 = 1; component < components; component++)
      if (!decodeBlock(component, chroma + (component - 1) * chromaBytes + y * stride + x, stride)) return false
  }
  return load<u8>(from, 1) == END_OF_IMAGE
}

/** Makes pixels of those planes. `lines` is room for three lines of `width + 64` bytes. */
export function writePixels(
  width: u32,
  height: u32,
  components: u32,
  columns: u32,
  rows: u32,
  wide: u32,
  tall: u32,
  planes: usize,
  lines: usize,
  to: usize,
): void {
  const stride = 8 * columns
  const chromaBytes = 8 * rows * stride
  const chroma = planes + wide * tall * chromaBytes
  const blue = lines + width + 64
  const red = blue + width + 64
  for (let y: u32 = 0; y < height; y++, to += components * width) {
    const luma = planes + y * wide * stride
    const near = chroma + (y / tall) * stride
    if (components == 1) memory.copy(to, luma, width)
    else if (wide == 1) writeRgb(luma, near, near + chromaBytes, width, to)
    else {
      const neighbour = y & 1 ? min(y + 1, height - 1) : max(y, 1) - 1
      const far = tall == 1 ? near : chroma + (neighbour >> 1) * stride
      widen(near, far, (width + 1) >> 1, tall == 2, lines, blue)
      widen(near + chromaBytes, far + chromaBytes, (width + 1) >> 1, tall == 2, lines, red)
      writeRgb(luma, blue, red, width, to)
    }
  }
}
