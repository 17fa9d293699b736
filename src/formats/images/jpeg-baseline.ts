// The kind of JPEG that cameras and Pillow write, in a SIMD kernel. Section numbers are those of ITU-T T.81.
import { type Allocate, copyOf } from '../../core/buffers/allocate.ts'
import binary from '../../core/kernels/generated/jpeg.ts'
import { instantiate, lender } from '../../core/kernels/instantiate.ts'
import { Marker, type Segment } from './jpeg-header.ts'
import { type Geometry, textAt } from './picture.ts'

/** The components, the columns and rows of coding units, and the blocks of luma across and down each. */
type Units = [components: number, columns: number, rows: number, wide: number, tall: number]

/** See `core/kernels/assembly/jpeg.ts`. */
interface Exports {
  setComponent(component: number, steps: number, dcCode: number, acCode: number): number
  decodeScan(from: number, room: number, interval: number, ...rest: [...Units, planes: number]): number
  writePixels(width: number, height: number, ...rest: [...Units, planes: number, lines: number, to: number]): void
}

/** What the header says of the scan. */
interface Scan {
  /** For each component, its quantisation steps and its two Huffman codes. */
  tables: [Uint8Array, Uint8Array, Uint8Array][]
  /** Luma's blocks across in the high four bits, and down in the low. */
  sampling: number
  interval: number
  start: number
}

/** 4:4:4, 4:2:2 and 4:2:0. */
const SAMPLINGS = [0x11, 0x21, 0x22]
/** libjpeg repeats the chroma of a narrower picture, without a filter. */
const LEAST_WIDTH = 5
/** More than the kernel reads or writes beyond a buffer: a block's codes, or a table. */
const SLACK = 1024
/** A larger picture might not fit in the kernel's memory beside its planes. */
const MOST_BYTES = 2 ** 28

const withKernel = lender(() => instantiate<Exports>(binary))

/** The tables of every segment of one kind, by the byte that names each. Null if one has no size, or overruns. */
function tablesOf(
  segments: Segment[],
  kind: number,
  sizeOf: (name: number, rest: Uint8Array) => number | null,
): Map<number, Uint8Array> | null {
  const tables = new Map<number, Uint8Array>()
  for (const { data } of segments.filter(({ marker }) => marker === kind)) {
    for (let at = 0; at < data.length;) {
      const size = sizeOf(data[at], data.subarray(at + 1))
      if (size === null || at + size >= data.length) return null
      tables.set(data[at], data.subarray(at + 1, (at += 1 + size)))
    }
  }
  return tables
}

/** B.2.4.1. Steps of 16 bits have a name from 16 on. */
const stepsSize = (name: number): number | null => (name < 4 ? 64 : null)

/** B.2.4.2: sixteen counts, and then so many symbols. */
function codeSize(name: number, rest: Uint8Array): number | null {
  const symbols = rest.subarray(0, 16).reduce((sum, count) => sum + count, 0)
  return (name & ~0x13) === 0 && symbols <= 256 ? 16 + symbols : null
}

/** Adobe's segment, or the names of the components, may say that they are plain RGB. */
function mayBeRgb(segments: Segment[], frame: Uint8Array): boolean {
  const isUntransformed = ({ marker, data }: Segment): boolean =>
    marker === Marker.app14 && textAt(data, 0, 5) === 'Adobe' && data[11] !== 1
  return segments.some(isUntransformed) || String.fromCharCode(frame[6], frame[9], frame[12]) === 'RGB'
}

function isOrdinary({ marker, data }: Segment): boolean {
  if (marker === Marker.restartInterval) return data.length === 2
  const isNote = (marker >= Marker.app0 && marker <= Marker.app15) || marker === Marker.comment
  return isNote || marker === Marker.quantisation || marker === Marker.huffman
}

/** Null for anything but one sequential scan of grey or YCbCr. */
function scanOf(input: Uint8Array, segments: Segment[], { channels }: Geometry): Scan | null {
  const [{ marker, data: frame }, { data: scan }, ...others] = segments.filter((segment) => !isOrdinary(segment))
  if (marker !== Marker.baseline || others.length > 0 || frame[0] !== 8) return null
  // B.2.2 and B.2.3.
  if (frame.length !== 6 + 3 * channels || scan[0] !== channels || scan.length !== 4 + 2 * channels) return null
  if (scan.subarray(-3).join() !== '0,63,0') return null
  const sampling = frame[7]
  const isUsual =
    channels === 3 ? SAMPLINGS.includes(sampling) && !mayBeRgb(segments, frame) : channels === 1 && sampling === 0x11
  if (!isUsual) return null

  const steps = tablesOf(segments, Marker.quantisation, stepsSize)
  const codes = tablesOf(segments, Marker.huffman, codeSize)
  const tables: Scan['tables'] = []
  for (let component = 0; component < channels; component++) {
    const [name, ownSampling, stepsName] = frame.subarray(6 + 3 * component)
    const [nameInScan, codeNames] = scan.subarray(1 + 2 * component)
    const own = steps?.get(stepsName)
    const dc = codes?.get(codeNames >> 4)
    const ac = codes?.get(0x10 | (codeNames & 15))
    if (!own || !dc || !ac || name !== nameInScan || (component > 0 && ownSampling !== 0x11)) return null
    tables.push([own, dc, ac])
  }
  const restart = segments.findLast((segment) => segment.marker === Marker.restartInterval)?.data
  const interval = restart ? restart[0] * 256 + restart[1] : 0
  return { tables, sampling, interval, start: scan.byteOffset - input.byteOffset + scan.length }
}

/** The pixels; or null for a file of another kind, or with any flaw, which is left to libjpeg. */
export function decodeBaseline(
  input: Uint8Array,
  segments: Segment[],
  geometry: Geometry,
  allocate: Allocate,
): Uint8Array | null {
  const { height, width, channels } = geometry
  const length = height * width * channels
  const scan = width >= LEAST_WIDTH && input.length + length <= MOST_BYTES && scanOf(input, segments, geometry)
  if (!scan) return null
  const wide = scan.sampling >> 4
  const tall = scan.sampling & 15
  const columns = Math.ceil(width / 8 / wide)
  const rows = Math.ceil(height / 8 / tall)
  const units: Units = [channels, columns, rows, wide, tall]
  const sizes = [input.length, input.length, 64 * columns * rows * (wide * tall + channels - 1), 3 * width, length]
  const bytes = sizes.reduce((sum, size) => sum + size + SLACK, 0)

  return withKernel(bytes, ({ exports, base, reserve }) => {
    const heap = reserve(bytes)
    let next = base
    const [file, coded, planes, lines, pixels] = sizes.map((size) => (next += size + SLACK) - size - SLACK)
    heap.set(input, file)
    // A marker that is no end of a picture stops the search in a file that is cut short.
    heap.fill(0xff, file + input.length, file + input.length + 2)
    const addressOf = (table: Uint8Array): number => file + table.byteOffset - input.byteOffset
    const isSound =
      scan.tables.every(([steps, dc, ac], at) =>
        exports.setComponent(at, addressOf(steps), addressOf(dc), addressOf(ac)),
      ) &&
      exports.decodeScan(
        file + scan.start,
        coded + input.length + SLACK,
        scan.interval || columns * rows,
        ...units,
        planes,
      )
    if (!isSound) return null
    exports.writePixels(width, height, ...units, planes, lines, pixels)
    return copyOf(heap.subarray(pixels, pixels + length), allocate)
  })
}
