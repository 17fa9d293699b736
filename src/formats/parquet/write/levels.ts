import type { Growing } from '../growing.ts'

type Output = Growing<Uint8Array>

function putVarint(output: Output, value: number): void {
  for (; value >= 128; value = Math.floor(value / 128)) output.push((value % 128) + 128)
  output.push(value)
}

/** Writes the RLE and bit-packing hybrid of Encodings.md. It takes runs, so that a long run costs no more than a short one. */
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
      putVarint(this.output, (this.count - packed) * 2)
      this.output.push(level)
    }
    this.count = 0
  }

  /** Only the last run of a page may hold other than a multiple of eight levels. */
  private packLoose(): void {
    const { output, loose, looseCount, bitWidth } = this
    if (looseCount === 0) return
    const groups = Math.ceil(looseCount / 8)
    putVarint(output, groups * 2 + 1)
    let at = output.extend(groups * bitWidth)
    const bytes = output.items
    let bits = 0
    let held = 0
    for (let index = 0; index < looseCount; index++) {
      bits |= loose[index] << held
      for (held += bitWidth; held >= 8; held -= 8, bits >>>= 8) bytes[at++] = bits
    }
    if (held > 0) bytes[at] = bits
    this.looseCount = 0
  }
}
