import type { Field } from 'apache-arrow'
import { gather } from '../../core/kernels/gather.ts'
import { castBytes } from '../../core/tensor/cast.ts'
import { type DType, DTYPES, itemSize } from '../../core/tensor/dtype.ts'
import { makeView } from '../../core/tensor/view.ts'
import { isValid } from '../arrow/array.ts'
import { unpackBits } from '../arrow/bitmap.ts'
import { extensionName } from '../arrow/metadata.ts'
import { dtypeOf } from '../arrow/types.ts'
import { checkpoint } from '../context.ts'
import type { Table } from '../table.ts'
import type { BadColumn, TensorColumn } from './column.ts'
import { declare } from './encoding.ts'

// A table that came from CSV, such as Kaggle's MNIST, has a column for each pixel.

/** Other names, such as feature_1, more often count things that have nothing to do with each other. */
const NAME = /^(?:(pixels?|pix|px)[_ .-]?)?(\d{1,9})$/i
/** A line and a place in it, from 1x1 to 28x28. */
const PLACE = /^([1-9]\d{0,3})x([1-9]\d{0,3})$/
/** Four by four. */
const LEAST_PIXELS = 16

interface Pixel {
  index: number
  stem: string
  number: number
  dtype: DType
}

function pixelsOf(fields: Field[]): Pixel[] {
  const places = fields.map(({ name }) => PLACE.exec(name)?.slice(1).map(Number))
  const width = places.reduce((most, place) => Math.max(most, place?.[1] ?? 0), 0)
  return fields.flatMap((field, index) => {
    const place = places[index]
    const match = NAME.exec(field.name)
    const dtype = (place ?? match) && !extensionName(field) && dtypeOf(field.type)
    if (!dtype) return []
    const number = place ? (place[0] - 1) * width + place[1] : Number(match![2])
    return [{ index, stem: match?.[1] ?? '', number, dtype }]
  })
}

/** A reader that guesses each column's type may give the blank corners a narrower one than the middle. */
function commonDtype(pixels: Pixel[]): DType {
  const dtypes = [...new Set(pixels.map(({ dtype }) => dtype))]
  const widest = dtypes.reduce((a, b) => (itemSize(b) > itemSize(a) ? b : a))
  if (dtypes.every((dtype) => DTYPES[dtype].kind === DTYPES[widest].kind)) return widest
  return dtypes.some((dtype) => DTYPES[dtype].kind === 'float' || dtype === 'uint64') ? 'float64' : 'int64'
}

function columnOf(table: Table, name: string, pixels: Pixel[]): TensorColumn {
  const dtype = commonDtype(pixels)
  const size = itemSize(dtype)
  const shape = [pixels.length]
  const [path, ...morePaths] = pixels.map(({ index }) => [index])
  return {
    ...declare({ encoding: 'pixel_columns', dtype, shape }),
    name,
    path,
    morePaths,
    weigh: async (row, context) => ({ end: (await table.weigh(path, row, context)).end, bytesPerRow: shape[0] * size }),
    readShapes: async (start, end) => Array<number[]>(end - start).fill(shape),
    async read(start, end, context) {
      const count = end - start
      if (count === 0) return []
      const planes = new Uint8Array(pixels.length * count * size)
      let valid: Uint8Array | null = null
      for (const [at, pixel] of pixels.entries()) {
        await checkpoint(context)
        const cells = await table.read([pixel.index], start, end, { signal: context.signal })
        const values = pixel.dtype === 'bool' ? unpackBits(cells.values!, count) : cells.values!
        planes.set(castBytes(values, pixel.dtype, dtype, null), at * count * size)
        if (!cells.validity) continue
        valid ??= new Uint8Array(pixels.length * count).fill(1)
        for (let row = 0; row < count; row++) valid[row * pixels.length + at] = Number(isValid(cells, row))
      }
      const bytes = gather(planes, makeView(dtype, [count, pixels.length], [1, count]), context.allocate)
      return [{ kind: 'tensors', count, dtype, shape, dimNames: null, permutation: null, bytes, valid }]
    },
  }
}

/** Each run of top-level fields such as pixel0 to pixel783, as one flat column in the numbers' order. */
export function pixelColumns(table: Table): (TensorColumn | BadColumn)[] {
  if (table.arrays) return []
  const all = pixelsOf(table.schema.fields).filter(({ index }) => !table.unreadable.has(index))
  return [...new Set(all.map(({ stem }) => stem))].flatMap((stem): (TensorColumn | BadColumn)[] => {
    const pixels = all.filter((pixel) => pixel.stem === stem).sort((a, b) => a.number - b.number)
    if (pixels.length < LEAST_PIXELS) return []
    const first = Math.min(pixels[0].number, 1)
    const gap = pixels.findIndex(({ number }, at) => number !== first + at)
    if (gap < 0) return [columnOf(table, stem || 'pixels', pixels)]
    // Bare numbers with gaps are years or identifiers.
    if (!stem) return []
    const cause =
      pixels[gap].number < first + gap
        ? `two have the number ${pixels[gap].number}`
        : `number ${first + gap} is missing, or holds no numbers`
    return [{ name: stem, error: `The columns of pixels make no picture: ${cause}` }]
  })
}
