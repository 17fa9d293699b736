import { rangesWithin, type RowRanges, unite } from '../../core/recipe/ranges.ts'
import type { Selector } from '../../core/recipe/recipe.ts'
import type { Context } from '../../formats/context.ts'
import { datasetOf, type OfDataset } from '../datasets.ts'
import { type OfScan, sessionOf } from '../scans.ts'

export async function rowsPicked(request: OfDataset & { selector: Selector }, context: Context): Promise<RowRanges> {
  return (await import('../../jobs/rules/bind.ts')).pickRows(datasetOf(request), request.selector, context)
}

/** The name of the file that holds a row. */
export async function fileOfRow(request: OfDataset & { row: number }): Promise<string> {
  const { location, firstRow } = datasetOf(request).shards.findLast((shard) => shard.firstRow <= request.row)!
  return (location.bundle?.of === 'pictures' ? location.bundle.files[request.row - firstRow].location : location).name
}

/** Each list of rows with all the others of their episodes. */
export async function wholeEpisodes(
  request: OfScan & { lists: { member: string; rows: RowRanges }[] },
  context: Context,
): Promise<RowRanges[]> {
  const session = await sessionOf(request)
  const widened: RowRanges[] = []
  for (const { member, rows } of request.lists) {
    const all = await session.episodes(member, context)
    const hit = new Set(
      all.filter(({ start, end }) => rangesWithin(rows, start, end).length > 0).map(({ number }) => number),
    )
    // A row with no episode number is in no episode.
    hit.delete(NaN)
    widened.push(
      unite(
        rows,
        all.flatMap(({ number, start, end }) => (hit.has(number) ? [start, end] : [])),
      ),
    )
  }
  return widened
}
