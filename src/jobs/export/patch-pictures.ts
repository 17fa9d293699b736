import { rangesWithin } from '../../core/recipe/ranges.ts'
import type { Piece } from '../../dataset/batches.ts'
import type { ArrayData } from '../../formats/arrow/array.ts'
import { concatArrays } from '../../formats/arrow/concat.ts'
import { sliceArray } from '../../formats/arrow/slice.ts'
import { nullArray } from '../../formats/arrow/take.ts'
import { childFields } from '../../formats/arrow/types.ts'
import type { Context } from '../../formats/context.ts'
import { inSlotsOf } from '../../formats/encodings/steps.ts'
import { startsOf } from '../../formats/encodings/storage.ts'
import { touchedRanges } from '../rules/apply.ts'
import type { Origin } from './arrange.ts'
import { convertColumn } from './convert-column.ts'

/** The piece was sized by its files' bytes, so its pictures are decoded a few at a time. */
const DECODED_ROWS = 16

/**
 * A piece's picture files, with new ones for the rows that a rule picks. The others are not even decoded.
 * Where the cells are one member of a list of structs, `steps` is that list.
 */
export async function patchPictures(
  origin: Origin,
  { cells, steps }: { cells: ArrayData; steps?: ArrayData },
  piece: Piece,
  context: Context,
): Promise<ArrayData> {
  const { firstRow, picks } = piece
  const touched = touchedRanges(origin.converted!.plan.rules, firstRow, firstRow + piece.end - piece.start)
  if (touched.length === 0) return cells
  const rowAt = (index: number): number => firstRow + (picks ? picks[index] : index)
  const cellAt = steps ? startsOf(steps) : (index: number): number => index
  const { length } = steps ?? cells
  const isTouched = (row: number): boolean => rangesWithin(touched, row, row + 1).length > 0

  const parts: ArrayData[] = []
  let kept = 0
  for (let from = 0, to; from < length; from = to) {
    to = from + 1
    const row = rowAt(from)
    if (!isTouched(row)) continue
    while (to < Math.min(length, from + DECODED_ROWS) && rowAt(to) === row + to - from && isTouched(rowAt(to))) to++
    const start = piece.start + row - firstRow
    const rows = { ...piece, firstRow: row, start, end: start + to - from, picks: null }
    const made = await convertColumn(origin, rows, false, { signal: context.signal })
    const old = sliceArray(cells, cellAt(from), cellAt(to))
    parts.push(sliceArray(cells, kept, cellAt(from)))
    parts.push(storedAs(old, steps ? inSlotsOf(sliceArray(steps, from, to), made) : made))
    kept = cellAt(to)
  }
  return concatArrays([...parts, sliceArray(cells, kept, cells.length)])
}

/** New `Image` cells, or lists of them, in the storage of the old ones, whose file names they keep. */
function storedAs(old: ArrayData, made: ArrayData): ArrayData {
  const { type } = old
  if (made.offsets) return { ...made, type, children: [storedAs(old.children[0], made.children[0])] }
  const [files] = made.children
  if (old.children.length === 0) return { ...files, type }
  const children = childFields(type).map((field, index) => {
    if (field.name === 'bytes') return { ...files, type: field.type }
    return old.length === made.length ? old.children[index] : nullArray(field.type, made.length)
  })
  return { ...made, type, children }
}
