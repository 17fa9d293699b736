import { UserError } from '../../core/errors.ts'
import { appendRange, type RowRanges } from '../../core/recipe/ranges.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { scanField } from '../../dataset/rows.ts'
import { cellText } from '../../formats/arrow/cell-text.ts'
import type { Context } from '../../formats/context.ts'
import type { TableField } from '../table/fields.ts'
import { valueReader } from '../table/values.ts'

/** The rows that share a value. They need not be neighbours. */
export interface Episode {
  label: string
  ranges: RowRanges
}

/** Five times the episodes of DROID, which is among the largest robot data sets. */
const MOST_RUNS = 500_000

/** In the order of their first rows. */
export async function groupEpisodes(dataset: Dataset, by: TableField, context: Context): Promise<Episode[]> {
  const { rows } = dataset.info
  const episodes = new Map<unknown, Episode>()
  let last: Episode | undefined
  let runs = 0
  for await (const { firstRow, array, field } of scanField(dataset, by.path, 0, rows, context)) {
    context.onProgress?.({ label: `Reading ${by.name}`, done: firstRow, total: rows, unit: 'rows' })
    const read = valueReader(array, field)
    for (let at = 0; at < array.length; at++) {
      const value = read(at)
      const key = typeof value === 'object' && value !== null ? cellText(array, at, field) : value
      let episode = episodes.get(key)
      if (!episode) episodes.set(key, (episode = { label: cellText(array, at, field, by.feature), ranges: [] }))
      if (episode !== last && ++runs > MOST_RUNS)
        throw new UserError(`"${by.name}" changes more than ${formatCount(MOST_RUNS)} times, so it marks no episodes`)
      appendRange(episode.ranges, firstRow + at, firstRow + at + 1)
      last = episode
    }
  }
  return [...episodes.values()]
}
