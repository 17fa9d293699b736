import { Binary, Field, Struct, Utf8 } from 'apache-arrow'
import { dimKind } from '../../core/tensor/dim-names.ts'
import { advice, UserError } from '../../core/errors.ts'
import { type Tensor, tensorAt } from '../../core/tensor/tensor.ts'
import { formatShape } from '../../core/text/format.ts'
import { concatBytes } from '../arrow/concat.ts'
import { nullArray } from '../arrow/take.ts'
import { listOffsets, rowValidity } from './buffers.ts'
import type { Output, OutputLayout } from './output.ts'

const STORAGE = new Struct([new Field('bytes', new Binary(), true), new Field('path', new Utf8(), true)])

/** PNG has no such pixels, so `datasets` writes these as TIFF. */
export function needsTiff({ dtype, shape }: OutputLayout): boolean {
  return shape.length === 2 && (dtype === 'int32' || dtype === 'float32')
}

/** Only what Pillow gives back unchanged: it reads 16-bit colour as 8-bit, and drops a channel dimension of size 1. */
function refusal(layout: OutputLayout): string | null {
  const { dtype, shape, dimNames } = layout
  const has = `this is ${dtype} ${formatShape(shape, dimNames)}`
  const channelsFirst = dimNames?.slice(0, 2).some((name) => dimKind(name) === 'C')
  if (shape.length !== 2 && (shape.length !== 3 || channelsFirst || ![null, 2, 3, 4].includes(shape[2]))) {
    return `an image is H × W, or H × W × C with 2 to 4 channels, but ${has}`
  }
  if (shape.includes(0)) return `an image cannot be empty, but ${has}`
  if (dtype === 'uint8' || needsTiff(layout) || (shape.length === 2 && (dtype === 'uint16' || dtype === 'bool')))
    return null
  return `a PNG holds uint8, or grey uint16 or bool, but ${has}`
}

async function encodeCell(tensor: Tensor): Promise<Uint8Array> {
  if (tensor.valid)
    throw new UserError(`An image cannot hold null elements; choose another ${advice('--type', 'type')}`)
  const { shape, dtype } = tensor
  const colours = dtype === 'uint8' && tensor.colours
  if (needsTiff(tensor) || (colours === 'cmyk' && shape[2] === 4))
    return (await import('../images/tiff-writer.ts')).encodeTiff(tensor)
  const { encodeIndexedPng, encodePng } = await import('../images/png.ts')
  const isIndexed = typeof colours === 'object' && colours.palette.length >= 3 && shape.length === 2
  return isIndexed ? encodeIndexedPng(tensor, colours) : encodePng(tensor)
}

export const image: Output = {
  permutes: false,
  fixes: () => [],
  refusal,
  storage: () => STORAGE,
  async encode(runs) {
    const cells: Uint8Array[] = []
    for (const run of runs) {
      for (let index = 0; index < run.count; index++) {
        cells.push(run.kind === 'null' ? new Uint8Array() : await encodeCell(tensorAt(run, index)))
      }
    }
    const [length, validity] = [cells.length, rowValidity(runs)]
    const offsets = listOffsets(cells.map((cell) => [1, cell.length]))
    const bytes = { type: new Binary(), length, validity, offsets, values: concatBytes(cells), children: [] }
    return { type: STORAGE, length, validity, children: [bytes, nullArray(new Utf8(), length)] }
  },
}
