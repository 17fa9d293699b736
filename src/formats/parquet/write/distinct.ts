// Each function numbers the distinct values in order of appearance, or gives null once there are too many to gain by it.

export interface Distinct {
  /** Where each first appears. */
  firsts: number[]
  codes: Int32Array
}

/** pyarrow's limit too. */
const DICTIONARY_BYTES = 2 ** 20
const MULTIPLIER = 0x9e3779b1

/** Among this many values drawn from a dictionary within the limit, one in 64 or more would be a repeat. */
const FLOAT_TRIAL = 2 ** 13

/** Whether floats from all over the array hardly ever repeat. */
function areTooVaried(words: Int32Array, stride: number): boolean {
  const step = Math.floor(words.length / stride / FLOAT_TRIAL) * stride
  if (step < 2 * stride) return false
  const sample = new Int32Array(FLOAT_TRIAL * stride)
  for (let at = 0; at < sample.length; at++) sample[at] = words[Math.floor(at / stride) * step + (at % stride)]
  return distinctWords(sample, stride, false)!.firsts.length > 0.995 * FLOAT_TRIAL
}

/** Of values that take one or two 32-bit words, compared by their bits. */
export function distinctWords(words: Int32Array, stride: number, isFloat: boolean): Distinct | null {
  const count = words.length / stride
  const most = Math.min(count, DICTIONARY_BYTES / 4 / stride)
  if (isFloat && areTooVaried(words, stride)) return null

  const shift = Math.clz32(2 * most)
  // Each slot of this open-addressed table is a code plus one, and the value's words.
  const table = new Int32Array(3 * 2 ** (32 - shift))
  const codes = new Int32Array(count)
  const firsts: number[] = []
  for (let index = 0; index < count; index++) {
    const low = words[index * stride]
    const high = words[index * stride + stride - 1]
    let slot = 3 * (Math.imul(low ^ Math.imul(high ^ (high >>> 15), 0x85ebca6b), MULTIPLIER) >>> shift)
    while (table[slot] !== 0 && (table[slot + 1] !== low || table[slot + 2] !== high)) slot = (slot + 3) % table.length
    if (table[slot] === 0) {
      if (firsts.length === most) return null
      table[slot] = firsts.push(index)
      table[slot + 1] = low
      table[slot + 2] = high
    }
    codes[index] = table[slot] - 1
  }
  return { firsts, codes }
}

/** As in pyarrow, the limit holds only past this many values, so that repeated pictures are stored once. */
const FIRST_BATCH = 1024

/** Of byte strings, given by their offsets or their one length. */
export function distinctBytes(
  bytes: Uint8Array,
  spans: Int32Array | number,
  count: number,
  limit = DICTIONARY_BYTES,
): Distinct | null {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const startOf = (index: number): number => (typeof spans === 'number' ? index * spans : spans[index])
  const shift = Math.clz32(2 * Math.min(count, limit / 4))
  const table = new Int32Array(2 ** (32 - shift))
  const codes = new Int32Array(count)
  const firsts: number[] = []
  const hashes: number[] = []
  const equal = (other: number, start: number, length: number): boolean => {
    const from = startOf(other)
    let same = 0
    if (startOf(other + 1) - from !== length) return false
    while (same < length && bytes[from + same] === bytes[start + same]) same++
    return same === length
  }
  for (let index = 0, size = 0; index < count; index++) {
    const start = startOf(index)
    const length = startOf(index + 1) - start
    const hash = hashOf(view, start, length)
    let slot = hash >>> shift
    for (let code; (code = table[slot] - 1) >= 0; slot = (slot + 1) % table.length) {
      if (hashes[code] === hash && equal(firsts[code], start, length)) break
    }
    if (table[slot] === 0) {
      size += length + 4
      if (size > limit && firsts.length >= FIRST_BATCH) return null
      table[slot] = firsts.push(index)
      hashes.push(hash)
    }
    codes[index] = table[slot] - 1
  }
  return { firsts, codes }
}

function hashOf(view: DataView, start: number, length: number): number {
  let hash = length
  let at = start
  for (; at + 4 <= start + length; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), MULTIPLIER)
  for (; at < start + length; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getUint8(at), MULTIPLIER)
  return hash
}
