import { measureRun } from '../../core/stats/measure.ts'
import { emptyFigures, entryOf, type RowFigures } from '../../core/stats/row-figures.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readRuns } from '../../dataset/rows.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import type { Figure } from '../table/figures.ts'

function figuresAt({ min, max, mean, std, nan }: RowFigures, entry: number): Record<Figure, number> {
  return { min: min[entry], max: max[entry], mean: mean[entry], std: std[entry], nan: nan[entry] }
}

/** For the rows on the screen. Those that the scan has not come to are measured now. */
export async function figuresOfRows(
  dataset: Dataset,
  column: string,
  rows: number[],
  known: RowFigures | null,
  context: Context,
): Promise<Record<Figure, number>[]> {
  const found: Record<Figure, number>[] = []
  for (const row of rows) {
    const entry = known ? entryOf(known, row) : 0
    if (known && entry < known.count && known.row[entry] === row) {
      found.push(figuresAt(known, entry))
      continue
    }
    await checkpoint(context)
    const own = emptyFigures(1)
    const [run] = await readRuns(dataset, column, row, row + 1, context)
    if (run.kind === 'tensors') measureRun(run, null, own)
    found.push(figuresAt(own, 0))
  }
  return found
}
