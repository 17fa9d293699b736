import { checkpoint, type Context } from '../../formats/context.ts'

const DIGIT_BITS = 16
const DIGITS = 64 / DIGIT_BITS
const SLICE = 2 ** 20

/**
 * Reorders `order`, which holds indices of `keys`, so that the keys ascend and NaN comes last. Equal keys keep their
 * order. Both arrays are used up. Unlike `sort` it takes linear time and can be cancelled.
 */
export async function radixSort(order: Uint32Array, keys: Float64Array, context: Context): Promise<Uint32Array> {
  makeBitsOrdered(keys)
  const digits = new Uint16Array(keys.buffer, keys.byteOffset, keys.length * DIGITS)
  let spare: Uint32Array = new Uint32Array(order.length)
  for (let digit = 0; digit < DIGITS; digit++) {
    const starts = bucketStarts(digits, digit)
    if (!starts) continue
    for (let from = 0; from < order.length; from += SLICE) {
      const done = Math.floor((digit * order.length + from) / DIGITS)
      context.onProgress?.({ label: 'Sorting', done, total: order.length, unit: 'rows' })
      await checkpoint(context)
      scatter(order.subarray(from, from + SLICE), spare, digits, digit, starts)
    }
    ;[order, spare] = [spare, order]
  }
  return order
}

/** IEEE 754 numbers order as unsigned integers once the negative ones are inverted and the others' sign is set. */
function makeBitsOrdered(keys: Float64Array): void {
  const words = new Int32Array(keys.buffer, keys.byteOffset, keys.length * 2)
  for (let index = 0; index < keys.length; index++) {
    const [key, low, high] = [keys[index], 2 * index, 2 * index + 1]
    if (Number.isNaN(key)) words[low] = words[high] = -1
    else if (key >= 0) words[high] |= 1 << 31
    else {
      words[low] = ~words[low]
      words[high] = ~words[high]
    }
  }
}

/** Null where every key has the same digit, so that the pass would change nothing. */
function bucketStarts(digits: Uint16Array, digit: number): Uint32Array | null {
  const starts = new Uint32Array(2 ** DIGIT_BITS + 1)
  for (let at = digit; at < digits.length; at += DIGITS) starts[digits[at] + 1]++
  if (starts.includes(digits.length / DIGITS)) return null
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1]
  return starts
}

function scatter(from: Uint32Array, to: Uint32Array, digits: Uint16Array, digit: number, starts: Uint32Array): void {
  for (let at = 0; at < from.length; at++) to[starts[digits[from[at] * DIGITS + digit]]++] = from[at]
}
