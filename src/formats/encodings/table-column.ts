import { byteLengthOf, type Run, sameItems } from '../../core/tensor/tensor.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import { sliceArray } from '../arrow/slice.ts'
import type { Context } from '../context.ts'
import type { FieldPath, Table } from '../table.ts'
import type { TensorColumn } from './column.ts'
import type { Decoder } from './encoding.ts'
import { withShapes } from './shape-column.ts'
import { listedShapes } from './shapes.ts'

type Shapes = (number[] | null)[]

/** How far the search for a first cell goes: so many reads, each of at most so many bytes and rows. */
const SNIFF = { reads: 16, bytes: 2 ** 22, rows: 2 ** 16 }

function holdsSomething(cells: ArrayData, row: number): boolean {
  return isValid(cells, row) && (!cells.offsets || cells.offsets[row + 1] > cells.offsets[row])
}

/** Reads one row, and more only while the rows are null or empty. */
export async function findFirstCell(
  table: Table,
  path: FieldPath,
  context: Context,
): Promise<{ cell: ArrayData; row: number } | null> {
  for (let [reads, start, count] = [0, 0, 1]; reads < SNIFF.reads && start < table.rows; reads++) {
    const cells = await table.read(path, start, Math.min(table.rows, start + count), context)
    for (let row = 0; row < cells.length; row++) {
      if (holdsSomething(cells, row)) return { cell: sliceArray(cells, row, row + 1), row: start + row }
    }
    start += count
    if (start >= table.rows) break
    const { bytesPerRow } = await table.weigh(path, start, context)
    count = Math.min(4 * count, SNIFF.rows, Math.ceil(SNIFF.bytes / bytesPerRow))
  }
  return null
}

export function shapesOfRuns(runs: Run[]): Shapes {
  return runs.flatMap((run) => Array<number[] | null>(run.count).fill(run.kind === 'tensors' ? run.shape : null))
}

/** Neighbours of one shape share an array. */
function shapesOfLists(lists: ArrayData): Shapes {
  const shapeOf = listedShapes(lists)
  let last: number[] | null = null
  return Array.from({ length: lists.length }, (_, row) => {
    const shape = shapeOf(row)
    if (typeof shape === 'string') return null
    return sameItems(last, shape) ? last : (last = [...shape])
  })
}

/** Joins a decoder to the container that holds its cells. */
export function tableColumn(
  table: Table,
  decoder: Decoder,
  place: Pick<TensorColumn, 'name' | 'path' | 'shapePath'>,
): TensorColumn {
  const [{ path, shapePath }, { declared, shapeChild, keptChild, growth = 1 }] = [place, decoder]
  const least = declared.shape ? byteLengthOf({ dtype: declared.dtype, shape: declared.shape }) : 0
  const read: TensorColumn['read'] = async (start, end, context) => {
    if (start === end) return []
    const cells = await table.read(path, start, end, context)
    return decoder.decode(
      shapePath ? withShapes(cells, await table.read(shapePath, start, end, context)) : cells,
      context,
    )
  }
  return {
    ...place,
    ...declared,
    ...(keptChild !== undefined && { keptPath: [...path, keptChild] }),
    read,
    async weigh(row, context, until) {
      const { end, bytesPerRow } = await table.weigh(path, row, context, until)
      return { end, bytesPerRow: Math.max(least, bytesPerRow * growth) }
    },
    async readShapes(start, end, context) {
      // An array file has no null or invalid rows.
      if (table.arrays) return Array<number[] | null>(end - start).fill(declared.shape)
      if (shapeChild === undefined) return shapesOfRuns(await read(start, end, context))
      return shapesOfLists(await table.read([...path, shapeChild], start, end, context))
    },
  }
}
