import type { Dataset } from '../../dataset/dataset.ts'
import { scanField } from '../../dataset/rows.ts'
import { cellValue } from '../../formats/arrow/cell-value.ts'
import type { Context } from '../../formats/context.ts'
import { EPISODE_FIELD } from './episode-field.ts'

/** Consecutive rows of one episode. */
export interface Episode {
  number: number
  start: number
  end: number
}

/** Null where no column says which episode a row is of. */
export async function readEpisodes(dataset: Dataset, context: Context): Promise<Episode[] | null> {
  const field = dataset.info.fields.findIndex(({ name }) => name === EPISODE_FIELD)
  if (field < 0) return null
  const episodes: Episode[] = []
  for await (const { firstRow, array } of scanField(dataset, [field], 0, dataset.info.rows, context)) {
    for (let at = 0; at < array.length; at++) {
      const number = Number(cellValue(array, at) ?? NaN)
      const last = episodes.at(-1)
      if (last && Object.is(last.number, number)) last.end++
      else episodes.push({ number, start: firstRow + at, end: firstRow + at + 1 })
    }
  }
  return episodes
}
