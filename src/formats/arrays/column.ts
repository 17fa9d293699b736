import { Binary, Field, FixedSizeList, Utf8 } from 'apache-arrow'
import { elementsOf, swapBytes } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { gather } from '../../core/kernels/gather.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { makeView, transpose } from '../../core/tensor/view.ts'
import type { ArrayData } from '../arrow/array.ts'
import { concatBytes } from '../arrow/concat.ts'
import { elementArray, elementField } from '../outputs/buffers.ts'
import { fixed } from '../outputs/fixed.ts'
import { outputField } from '../outputs/index.ts'
import { fromFortran, nativeBytes, type NumberElement, storedLayout, type TextElement } from './header.ts'

/** How an array, or each row of it, shows as an Arrow column. */
export interface ArrayColumn {
  field: Field
  /** From the stored elements of `count` rows. */
  cells(stored: Uint8Array, count: number): ArrayData
}

/** What a row of the column is made of. */
export interface RowForm {
  name: string
  shape: number[]
  fortran: boolean
}

export function tensorColumn(element: NumberElement, { name, shape, fortran }: RowForm, rowMajor = false): ArrayColumn {
  const layout = storedLayout(element.dtype, shape, fortran && !rowMajor)
  const field = outputField(new Field(name, fixed.storage(layout), false), { type: 'fixed', layout, frames: false })
  return {
    field,
    cells(stored, count) {
      const ordered = fortran && rowMajor ? fromFortran(stored, element.dtype, count, shape) : stored
      const run = { kind: 'tensors', count, ...layout, bytes: nativeBytes(element, ordered), valid: null } as const
      return { type: field.type, length: count, validity: null, children: [elementArray([run], element.dtype)] }
    },
  }
}

/** An ordinary column, such as the labels beside a batch of pictures. */
export function numberColumn(element: NumberElement, row: RowForm): ArrayColumn {
  const tensors = tensorColumn(element, row)
  return {
    field: elementField(element.dtype).clone({ name: row.name, nullable: false }),
    cells: (stored, count) => tensors.cells(stored, count).children[0],
  }
}

const encoder = new TextEncoder()

function utf8Of(units: Uint8Array, bigEndian: boolean): Uint8Array {
  let text = ''
  for (const point of elementsOf('uint32', bigEndian ? swapBytes(units, 4) : units)) {
    if (point > 0x10ffff) throw new UserError('The array is damaged: a string in it is not Unicode')
    text += String.fromCodePoint(point)
  }
  return encoder.encode(text)
}

/** Strings, or for a row of several, a flat list of them in row-major order. */
export function textColumn({ unit, size, bigEndian }: TextElement, { name, shape, fortran }: RowForm): ArrayColumn {
  const [type, perRow] = [unit === 4 ? new Utf8() : new Binary(), elementCount(shape)]
  const field = new Field(
    name,
    shape.length > 0 ? new FixedSizeList(perRow, new Field('item', type, true)) : type,
    false,
  )
  return {
    field,
    cells(stored, count) {
      const physical = storedLayout('uint8', shape, fortran)
      const order = physical.permutation && [0, ...physical.permutation.map((dim) => dim + 1), shape.length + 1]
      const items = gather(stored, transpose(makeView('uint8', [count, ...physical.shape, size]), order))
      const offsets = new Int32Array(count * perRow + 1)
      const strings = Array.from({ length: count * perRow }, (_, index) => {
        const item = items.subarray(index * size, (index + 1) * size)
        const used = item.subarray(0, Math.ceil((item.findLastIndex((byte) => byte !== 0) + 1) / unit) * unit)
        const bytes = unit === 4 ? utf8Of(used, bigEndian) : used
        offsets[index + 1] = offsets[index] + bytes.length
        return bytes
      })
      const flat = { type, length: strings.length, validity: null, offsets, values: concatBytes(strings), children: [] }
      return shape.length > 0 ? { type: field.type, length: count, validity: null, children: [flat] } : flat
    },
  }
}
