import type { Scratch } from '../../core/buffers/scratch.ts'
import { type Piece, picked } from '../../dataset/batches.ts'
import type { OpenFile } from '../../dataset/dataset.ts'
import { columnIn } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import type { Workbench } from '../pool/workbench.ts'
import { fileWithRules, type DatasetView } from '../rules/view.ts'
import {
  type ColumnPartial,
  type ColumnTask,
  foldColumn,
  type Folded,
  foldOutlines,
  type PixelBudget,
  type Runs,
} from './fold.ts'

export interface ScanBatch {
  columns: ColumnTask[]
  pieces: { piece: Piece; budget: PixelBudget }[]
}

/** Gives a partial result for each column of each piece. */
export async function scanBatch(
  { columns, pieces }: ScanBatch,
  open: (piece: Piece) => Promise<OpenFile>,
  scratch: Scratch,
  { signal }: Context,
): Promise<ColumnPartial[][]> {
  const partners = new Set(columns.flatMap((column) => column.partners))
  const results: ColumnPartial[][] = []
  for (const { piece, budget } of pieces) {
    const file = await open(piece)
    const held = new Map<string, Folded>()
    const partials: ColumnPartial[] = []
    let allocate: Context['allocate']
    for (const task of columns) {
      // A picture's values must last until its masks have been laid on it.
      if (held.size === 0) allocate = scratch.renew()
      const read = await columnIn(file, task.name, piece.file.location.name).read(piece.start, piece.end, {
        signal,
        allocate,
      })
      const runs: Runs = Array.from(picked(read, piece.picks), ([run, offset]) => [run, piece.firstRow + offset])
      const folded = { task, runs, partial: await foldColumn(task, runs, budget, { signal }) }
      if (partners.has(task.name)) held.set(task.name, folded)
      folded.partial.outlines = task.partners.map((name) => foldOutlines(folded, held.get(name)!))
      partials.push(folded.partial)
    }
    results.push(partials)
  }
  return results
}

type Input = ScanBatch & Pick<DatasetView, 'rules'>

export function scanTask({ open, scratch }: Workbench): (input: Input, context: Context) => Promise<ColumnPartial[][]> {
  return (input, context) => {
    const ruled = async ({ file, firstRow, start }: Piece): Promise<OpenFile> =>
      fileWithRules(await open(file, context), input.rules, firstRow - start)
    return scanBatch(input, ruled, scratch, context)
  }
}
