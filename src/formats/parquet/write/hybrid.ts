// The RLE and bit-packing hybrid of Encodings.md.
import type { Growing } from '../growing.ts'

export type Output = Growing<Uint8Array>
export type Codes = Uint8Array | Uint16Array | Int32Array

function putVarint(output: Output, value: number): void {
  for (; value >= 128; value = Math.floor(value / 128)) output.push((value % 128) + 128)
  output.push(value)
}

function putRepeated(output: Output, bitWidth: number, value: number, count: number): void {
  putVarint(output, count * 2)
  for (let bit = 0; bit < bitWidth; bit += 8) output.push(value >>> bit)
}

/** Only the last run of a page may hold other than a multiple of eight values. `bitWidth` is at most 24, or 32. */
function putPacked(output: Output, bitWidth: number, codes: Codes, from: number, to: number): void {
  if (from === to) return
  const groups = Math.ceil((to - from) / 8)
  putVarint(output, groups * 2 + 1)
  let at = output.extend(groups * bitWidth)
  const bytes = output.items
  if (bitWidth === codes.BYTES_PER_ELEMENT * 8) {
    const size = codes.BYTES_PER_ELEMENT
    bytes.set(new Uint8Array(codes.buffer, codes.byteOffset + from * size, (to - from) * size), at)
    at += (to - from) * size
  } else {
    let bits = 0
    let held = 0
    for (let index = from; index < to; index++) {
      bits |= codes[index] << held
      for (held += bitWidth; held >= 8; held -= 8, bits >>>= 8) bytes[at++] = bits
    }
    if (held > 0) bytes[at++] = bits
  }
  bytes.fill(0, at, output.length)
}

/** As in Arrow's encoder, a repeat is a run where it fills a group of eight. */
export function putCodes(output: Output, bitWidth: number, codes: Codes): void {
  let written = 0
  for (let at = 0; at + 8 <= codes.length;) {
    const value = codes[at]
    // One test that seldom passes, since a branch for each would often be mispredicted in a photo.
    if (((codes[at + 7] ^ value) | (codes[at + 4] ^ value) | (codes[at + 2] ^ value)) !== 0) {
      at += 8
      continue
    }
    let end = at + 1
    while (end < codes.length && codes[end] === value) end++
    if (end - at < 8) at += 8
    else {
      putPacked(output, bitWidth, codes, written, at)
      putRepeated(output, bitWidth, value, end - at)
      written = at = end
    }
  }
  putPacked(output, bitWidth, codes, written, codes.length)
}

/** Takes levels as runs, so that a long run costs no more than a short one. */
export class LevelEncoder {
  private readonly loose = new Uint8Array(2 ** 12)
  private looseCount = 0
  private level = 0
  private count = 0
  private readonly output: Output
  private readonly bitWidth: number

  constructor(output: Output, bitWidth: number) {
    this.output = output
    this.bitWidth = bitWidth
  }

  add(level: number, count: number): void {
    if (level !== this.level && count > 0) {
      this.endRun()
      this.level = level
    }
    this.count += count
  }

  finish(): void {
    this.endRun()
    this.packLoose()
  }

  private endRun(): void {
    const { loose, level } = this
    const toFillGroup = -this.looseCount & 7
    const packed = this.count < toFillGroup + 8 ? this.count : toFillGroup
    for (let index = 0; index < packed; index++) {
      loose[this.looseCount++] = level
      if (this.looseCount === loose.length) this.packLoose()
    }
    if (this.count > packed) {
      this.packLoose()
      putRepeated(this.output, this.bitWidth, level, this.count - packed)
    }
    this.count = 0
  }

  private packLoose(): void {
    putPacked(this.output, this.bitWidth, this.loose, 0, this.looseCount)
    this.looseCount = 0
  }
}
