import { exactReader } from '../../core/tensor/dtype.ts'
import { messageOf } from '../../core/errors.ts'
import { exactText } from '../../core/render/exact.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { formatShape } from '../../core/text/format.ts'
import { cellText } from '../../formats/arrow/cell-text.ts'
import { resolveRow } from '../../formats/arrow/row.ts'
import { dtypeOf } from '../../formats/arrow/types.ts'
import { classNames, withClassName } from '../../formats/encodings/features.ts'
import type { Context } from '../../formats/context.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readShapes, readTensor, scanField } from '../../dataset/rows.ts'
import { FEW_ELEMENTS, type TableField } from './fields.ts'

export interface CellText {
  kind: 'text' | 'number' | 'shape' | 'null' | 'error'
  text: string
}

const NULL: CellText = { kind: 'null', text: 'null' }
/** A longer list of class labels shows only its length. */
const LISTED_CLASSES = 256

/** The text of one field in some rows, by row. A cell that cannot be read says why. */
export async function readCellTexts(
  dataset: Dataset,
  field: TableField,
  rows: number[],
  context: Context,
): Promise<Map<number, CellText>> {
  const texts = new Map<number, CellText>()
  const read = field.shows === 'text' ? ordinaryTexts : tensorTexts
  for (const [start, end] of consecutive(rows)) {
    const cells = await read(dataset, field, start, end, context).catch((error: unknown) => {
      context.signal?.throwIfAborted()
      return Array.from({ length: end - start }, (): CellText => ({ kind: 'error', text: messageOf(error) }))
    })
    cells.forEach((cell, index) => texts.set(start + index, cell))
  }
  return texts
}

function consecutive(rows: number[]): [start: number, end: number][] {
  const ranges: [number, number][] = []
  for (const row of rows.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1)
    if (last && row <= last[1]) last[1] = row + 1
    else ranges.push([row, row + 1])
  }
  return ranges
}

type Read = (dataset: Dataset, field: TableField, start: number, end: number, context: Context) => Promise<CellText[]>

const ordinaryTexts: Read = async (dataset, { path, feature }, start, end, context) => {
  const cells: CellText[] = []
  for await (const { array, field } of scanField(dataset, path, start, end, context)) {
    const kind = dtypeOf(array.type) ? 'number' : 'text'
    for (let row = 0; row < array.length; row++)
      cells.push(resolveRow(array, row) ? { kind, text: cellText(array, row, field, feature) } : NULL)
  }
  return cells
}

const tensorTexts: Read = async (dataset, { name, feature }, start, end, context) => {
  const cells: CellText[] = []
  const most = classNames(feature) ? LISTED_CLASSES : FEW_ELEMENTS
  for (const [index, shape] of (await readShapes(dataset, name, start, end, context)).entries()) {
    const count = shape ? elementCount(shape) : 0
    const tensor = count > 0 && count <= most && (await readTensor(dataset, name, start + index, context))
    if (tensor) {
      const read = exactReader(tensor.dtype, tensor.bytes)
      const text = (at: number): string =>
        tensor.valid?.[at] === 0 ? 'null' : withClassName(exactText(tensor.dtype, read(at)), feature)
      cells.push({ kind: 'number', text: Array.from({ length: count }, (_, at) => text(at)).join(', ') })
    } else cells.push({ kind: 'shape', text: shape ? formatShape(shape) : '' })
  }
  return cells
}
