import binary from '../kernels/generated/compare.ts'
import { instantiate } from '../kernels/instantiate.ts'
import { isBig, valuesOf } from '../tensor/cast.ts'
import { exactReader, itemSize } from '../tensor/dtype.ts'
import { elementCount, type TensorRun } from '../tensor/tensor.ts'
import { isFloat } from './tolerance.ts'

/** An element passes if its error is at most `atol + rtol * |a| + max(allowance, epsilon * |a|)`. */
export interface Limits {
  atol: number
  rtol: number
  allowance: number
  epsilon: number
}

export const EXACT: Limits = { atol: 0, rtol: 0, allowance: 0, epsilon: 0 }

/** How two runs of one shape differ. */
export interface Errors {
  /** For each row, the largest error; infinite where a NaN, an infinity or a null meets something else. */
  largest: Float64Array
  /** For each row, 1 if an element is beyond the limits. */
  isOver: Uint8Array
  /** Of the finite errors: their sum, the largest, and its index in the run. */
  sum: number
  peak: number
  peakAt: number
  /** The elements whose error is not finite, and the index of the first. */
  unmatched: number
  unmatchedAt: number
}

type Measure = (a: number, b: number, count: number, record: number) => void

interface Exports {
  setLimits(atol: number, rtol: number, allowance: number, epsilon: number): void
  same(a: number, b: number, length: number): number
  measure32: Measure
  measure64: Measure
}

/** Elements worked on at a time: as float64 they stay in the processor's cache. */
const BLOCK = 2 ** 13

/** The places in the kernel's record. */
const [SUM, PEAK, UNMATCHED, IS_OVER] = [0, 1, 2, 3]

/** A block of each side in the kernel's memory. */
type Blocks<Block> = [a: Block, b: Block]

interface Bench {
  exports: Exports
  bytes: Blocks<Uint8Array>
  singles: Blocks<Float32Array>
  doubles: Blocks<Float64Array>
  record: Float64Array
}

function createBench(): Bench {
  const { exports, base, reserve } = instantiate<Exports>(binary)
  const { buffer } = reserve(16 * BLOCK + 32)
  const both = <Block>(make: (address: number) => Block): Blocks<Block> => [make(base), make(base + 8 * BLOCK)]
  return {
    exports,
    bytes: both((address) => new Uint8Array(buffer, address, 8 * BLOCK)),
    singles: both((address) => new Float32Array(buffer, address, BLOCK)),
    doubles: both((address) => new Float64Array(buffer, address, BLOCK)),
    record: new Float64Array(buffer, base + 16 * BLOCK, 4),
  }
}

let bench: Bench | undefined

function bytesBetween({ dtype, bytes }: TensorRun, start: number, end: number): Uint8Array {
  return bytes.subarray(start * itemSize(dtype), end * itemSize(dtype))
}

function widen([blockA, blockB]: Blocks<Float64Array>, a: TensorRun, b: TensorRun, start: number, end: number): void {
  const valuesA = valuesOf(a.dtype, bytesBetween(a, start, end))
  const valuesB = valuesOf(b.dtype, bytesBetween(b, start, end))
  if ((isBig(valuesA) || isBig(valuesB)) && !isFloat(a.dtype) && !isFloat(b.dtype)) {
    // float64 cannot tell large integers apart, so they are subtracted first.
    const readA = exactReader(a.dtype, bytesBetween(a, start, end))
    const readB = exactReader(b.dtype, bytesBetween(b, start, end))
    blockA.fill(0, 0, end - start)
    for (let at = 0; at < end - start; at++) blockB[at] = Number(BigInt(readB(at)) - BigInt(readA(at)))
  } else {
    blockA.set(isBig(valuesA) ? Float64Array.from(valuesA, Number) : valuesA)
    blockB.set(isBig(valuesB) ? Float64Array.from(valuesB, Number) : valuesB)
  }
  if (!a.valid && !b.valid) return
  for (let at = start; at < end; at++) {
    const nulls = Number(a.valid?.[at] === 0) + Number(b.valid?.[at] === 0)
    if (nulls === 0) continue
    blockA[at - start] = nulls === 1 ? NaN : 0
    blockB[at - start] = 0
  }
}

/** Puts the elements in the kernel's memory as floats. Null where their bits are the same. */
function stage(
  { exports, bytes, singles, doubles }: Bench,
  a: TensorRun,
  b: TensorRun,
  start: number,
  end: number,
): Blocks<Float32Array | Float64Array> | null {
  if (a.dtype === b.dtype && !a.valid && !b.valid) {
    bytes[0].set(bytesBetween(a, start, end))
    bytes[1].set(bytesBetween(b, start, end))
    if (exports.same(bytes[0].byteOffset, bytes[1].byteOffset, (end - start) * itemSize(a.dtype))) return null
    if (a.dtype === 'float32') return singles
    if (a.dtype === 'float64') return doubles
  }
  widen(doubles, a, b, start, end)
  return doubles
}

function firstUnmatched([ours, theirs]: Blocks<Float32Array | Float64Array>, from: number): number {
  let at = from
  while (Number.isFinite(theirs[at] - ours[at]) || Object.is(ours[at], theirs[at])) at++
  return at
}

function noErrors(rows: number): Errors {
  return {
    largest: new Float64Array(rows),
    isOver: new Uint8Array(rows),
    sum: 0,
    peak: 0,
    peakAt: 0,
    unmatched: 0,
    unmatchedAt: 0,
  }
}

/** Null where every bit is the same. The runs have one shape and count, and are in logical order. */
export function measureErrors(a: TensorRun, b: TensorRun, limits: Limits): Errors | null {
  const { exports, record } = (bench ??= createBench())
  exports.setLimits(limits.atol, limits.rtol, limits.allowance, limits.epsilon)
  const length = elementCount(a.shape)
  const total = length * a.count
  let errors: Errors | null = null
  for (let start = 0; start < total; start += BLOCK) {
    const end = Math.min(total, start + BLOCK)
    const blocks = stage(bench, a, b, start, end)
    if (!blocks) continue
    errors ??= noErrors(a.count)
    const [ours, theirs] = blocks
    const size = ours.BYTES_PER_ELEMENT
    const measure = size === 4 ? exports.measure32 : exports.measure64
    for (let row = Math.floor(start / length); row * length < end; row++) {
      let at = Math.max(start, row * length) - start
      const count = Math.min(end, (row + 1) * length) - start - at
      measure(ours.byteOffset + at * size, theirs.byteOffset + at * size, count, record.byteOffset)
      const peak = record[PEAK]
      const unmatched = record[UNMATCHED]
      errors.sum += record[SUM]
      if (unmatched > 0 && errors.unmatched === 0) errors.unmatchedAt = start + firstUnmatched(blocks, at)
      errors.unmatched += unmatched
      if (record[IS_OVER] || unmatched > 0) errors.isOver[row] = 1
      errors.largest[row] = Math.max(errors.largest[row], unmatched > 0 ? Infinity : peak)
      if (peak <= errors.peak) continue
      while (Math.abs(theirs[at] - ours[at]) !== peak) at++
      errors.peak = peak
      errors.peakAt = start + at
    }
  }
  return errors
}

/** B less A, for two runs as `measureErrors` takes them. It is 0 where both are NaN or null, and NaN where one is. */
export function subtract(a: TensorRun, b: TensorRun, into: Float32Array | Float64Array): void {
  const { doubles } = (bench ??= createBench())
  const [ours, theirs] = doubles
  for (let start = 0; start < into.length; start += BLOCK) {
    const count = Math.min(into.length - start, BLOCK)
    widen(doubles, a, b, start, start + count)
    for (let at = 0; at < count; at++) into[start + at] = Object.is(ours[at], theirs[at]) ? 0 : theirs[at] - ours[at]
  }
}
