import binary from '../kernels/generated/measure.ts'
import { instantiate } from '../kernels/instantiate.ts'
import { type DType, DTYPE_NAMES, halfTable, itemSize } from '../tensor/dtype.ts'
import { elementCount, type TensorRun } from '../tensor/tensor.ts'
import { figuresOf, type Moments, momentsAt, RECORD_LENGTH } from './moments.ts'
import type { RowFigures } from './row-figures.ts'

type Widen = (from: number, to: number, count: number, table: number) => void

interface Exports extends Partial<Record<DType, Widen>> {
  measure(
    size: number,
    from: number,
    rows: number,
    start: number,
    end: number,
    inner: number,
    count: number,
    channels: number,
    records: number,
  ): void
  hash(from: number, rows: number, length: number, hashes: number): void
}

/** Elements for each call of the kernel: as floats they stay in the processor's cache. */
const PIECE = 2 ** 14
/** Bytes are summed as they are, where no more channels than this take turns. */
const MOST_BYTE_CHANNELS = 4
const PIECE_ROWS = 2 ** 10
export const MOST_CHANNELS = 2 ** 12

/** The kernel, and the arrays that it reads and fills. */
interface Bench {
  exports: Exports
  input: Uint8Array<ArrayBuffer>
  /** The address of the input once it is widened. */
  floats: number
  rows: Float64Array
  channels: Float64Array
  hashes: Uint32Array
  halves: Float32Array
}

function createBench(): Bench {
  const { exports, base, reserve } = instantiate<Exports>(binary)
  const records = RECORD_LENGTH * (PIECE_ROWS + MOST_CHANNELS)
  const buffer = reserve(8 * (2 * PIECE + records + PIECE_ROWS) + 4 * 2 ** 16 + 1024).buffer as ArrayBuffer
  let next = base
  const place = (bytes: number): number => (next += bytes + 64) - bytes - 64
  return {
    exports,
    input: new Uint8Array(buffer, place(8 * PIECE), 8 * PIECE),
    floats: place(8 * PIECE),
    rows: new Float64Array(buffer, place(8 * RECORD_LENGTH * PIECE_ROWS), RECORD_LENGTH * PIECE_ROWS),
    channels: new Float64Array(buffer, place(8 * RECORD_LENGTH * MOST_CHANNELS), RECORD_LENGTH * MOST_CHANNELS),
    hashes: new Uint32Array(buffer, place(8 * PIECE_ROWS), 2 * PIECE_ROWS),
    halves: new Float32Array(buffer, place(4 * 2 ** 16), 2 ** 16),
  }
}

let bench: Bench | undefined

/** Turns the `count` elements in `input` into floats, with NaN for a null. Gives their address. */
function asFloats({ exports, input, floats, halves }: Bench, run: TensorRun, first: number, count: number): number {
  const { dtype, valid } = run
  if (dtype === 'float16' && halves[1] === 0) halves.set(halfTable(dtype))
  const widen = exports[dtype === 'bool' ? 'uint8' : dtype]
  widen?.(input.byteOffset, floats, count, halves.byteOffset)
  const address = widen ? floats : input.byteOffset
  if (valid) {
    const values = new (floatSize(dtype) === 4 ? Float32Array : Float64Array)(input.buffer, address, count)
    for (let index = 0; index < count; index++) if (!valid[first + index]) values[index] = NaN
  }
  return address
}

function floatSize(dtype: DType): number {
  return itemSize(dtype) < 4 || dtype === 'float32' ? 4 : 8
}

function nullsIn(valid: Uint8Array, first: number, count: number): number {
  let nulls = 0
  for (let index = first; index < first + count; index++) if (!valid[index]) nulls++
  return nulls
}

export interface Measured {
  /** One, where the run has no channels. Null elements count as NaN here. */
  channels: Moments[]
  nulls: number
  /** The indices in the run of the rows that hold NaN or infinity. */
  nonFinite: number[]
}

/** Measures each channel along a physical dimension, and each row if there are `figures` to fill from `entry` on. */
export function measureRun(run: TensorRun, dim: number | null, figures: RowFigures | null, entry = 0): Measured {
  const own = (bench ??= createBench())
  const { exports, input, rows, channels, hashes } = own
  const { dtype, shape, bytes, valid } = run
  const size = itemSize(dtype)
  const length = elementCount(shape)
  const count = dim === null ? 1 : shape[dim]
  const inner = dim === null ? 1 : elementCount(shape.slice(dim + 1))
  const areBytes = (dtype === 'uint8' || dtype === 'bool') && !valid && (inner > 1 || count <= MOST_BYTE_CHANNELS)
  const seed = shape.reduce((mixed, size) => Math.imul(mixed, 65599) + size, 1 + DTYPE_NAMES.indexOf(dtype))
  const pace = Math.max(1, Math.min(PIECE_ROWS, Math.floor(PIECE / length)))
  const measured: Measured = { channels: [], nulls: 0, nonFinite: [] }

  channels.fill(0, 0, count * RECORD_LENGTH)
  for (let first = 0; first < run.count; first += pace) {
    const taken = Math.min(pace, run.count - first)
    rows.fill(0, 0, taken * RECORD_LENGTH)
    hashes.fill(seed, 0, 2 * taken)
    for (let start = 0; start < length; start += PIECE) {
      const end = Math.min(length, start + PIECE)
      const offset = first * length + start
      const elements = taken * (end - start)
      input.set(bytes.subarray(offset * size, (offset + elements) * size))
      const from = areBytes ? input.byteOffset : asFloats(own, run, offset, elements)
      exports.measure(
        areBytes ? 1 : floatSize(dtype),
        from,
        taken,
        start,
        end,
        inner,
        count,
        channels.byteOffset,
        rows.byteOffset,
      )
      if (figures) exports.hash(input.byteOffset, taken, (end - start) * size, hashes.byteOffset)
    }
    figures?.hash.set(hashes.subarray(0, 2 * taken), 2 * (entry + first))
    for (let index = 0; index < taken && (figures || valid); index++) {
      const moments = momentsAt(rows, index)
      const nulls = valid ? nullsIn(valid, (first + index) * length, length) : 0
      measured.nulls += nulls
      if (moments.nan + moments.infinite > nulls) measured.nonFinite.push(first + index)
      if (figures) setFigures(figures, entry + first + index, moments, nulls)
    }
  }
  measured.channels = Array.from({ length: count }, (_, channel) => momentsAt(channels, channel))
  return measured
}

function setFigures(figures: RowFigures, entry: number, moments: Moments, nulls: number): void {
  const { min, max, mean, std } = figuresOf(moments)
  figures.min[entry] = min
  figures.max[entry] = max
  figures.mean[entry] = mean
  figures.std[entry] = std
  figures.nan[entry] = moments.nan - nulls
}
