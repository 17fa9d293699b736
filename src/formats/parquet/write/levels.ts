import type { Growing } from '../growing.ts'

type Output = Growing<Uint8Array>

/** In a list shorter than this, the repeats would seldom fill a group of eight. */
const SHORTEST_RUN = 16

function putVarint(output: Output, value: number): void {
  for (; value >= 128; value = Math.floor(value / 128)) output.push((value % 128) + 128)
  output.push(value)
}

/** Writes the RLE and bit-packing hybrid of Encodings.md. It takes runs, so that a long run costs no more than a short one. */
export class LevelEncoder {
  private readonly loose: Uint8Array
  private looseCount = 0
  private level = 0
  private count = 0
  private readonly output: Output
  private readonly bitWidth: number

  /** Levels wait in `loose` until they are packed. */
  constructor(output: Output, bitWidth: number, loose: Uint8Array) {
    this.loose = loose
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

  /** `lists` lists of `size` entries, of which the first has the level `first` and the others `rest`. */
  addLists(first: number, rest: number, size: number, lists: number): void {
    if (size >= SHORTEST_RUN) {
      for (; lists > 0; lists--) {
        this.add(first, 1)
        this.add(rest, size - 1)
      }
      return
    }
    this.endRun()
    const { loose } = this
    for (let left = size * lists, phase = 0; left > 0;) {
      const [start, end] = [this.looseCount, Math.min(this.looseCount + left, loose.length)]
      loose.fill(rest, start, end)
      let at = start + phase
      for (; at < end; at += size) loose[at] = first
      phase = at - end
      left -= end - start
      this.looseCount = end
      if (end === loose.length) this.packLoose()
    }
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
    loose.fill(0, looseCount, groups * 8)
    // Four levels at a time. With the half byte that may be held over, they fit in 32 bits.
    for (let index = 0, bits = 0, held = 0; index < groups * 8; index += 4) {
      const low = loose[index] | (loose[index + 1] << bitWidth)
      const high = loose[index + 2] | (loose[index + 3] << bitWidth)
      bits |= (low | (high << (2 * bitWidth))) << held
      for (held += 4 * bitWidth; held >= 8; held -= 8, bits >>>= 8) bytes[at++] = bits
    }
    this.looseCount = 0
  }
}
