import { UserError } from '../../core/errors.ts'
import { sliceBounds } from '../../core/recipe/plan.ts'
import type { Parts } from '../../core/recipe/recipe.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { resolveRow } from '../../dataset/rows.ts'
import { countBefore, type RowSelection } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import { type Conversion, membersCalled, type Named, namesOf, onlyMemberCalled } from './conversion.ts'
import { EPISODE_FIELD } from './episode-field.ts'
import { readEpisodes } from './episodes.ts'
import { selectRows } from './rows.ts'

export interface NamedDataset extends Named {
  dataset: Dataset
}

/** The rows that each data set keeps. A choice that names no data set is for those that are `edited`. */
export async function keptRows(
  all: NamedDataset[],
  edited: NamedDataset[],
  { rows = [], leaveOut = [], leaveOutEpisodes }: Conversion,
  context: Context,
): Promise<RowSelection[]> {
  const gone = leaveOutEpisodes
    ? await rowsOfEpisodes(edited, leaveOutEpisodes, context)
    : new Map<NamedDataset, number[]>()
  for (const choice of leaveOut) {
    if (choice.dataset === undefined && edited.length > 1)
      throw new UserError(
        `Say which data set the rows to leave out are of, as in NAME=7,33. There are: ${namesOf(edited)}`,
      )
    const member = choice.dataset === undefined ? edited[0] : onlyMemberCalled(all, choice.dataset)
    const { info } = member.dataset
    const listed = numbersOf(choice.rows, info.rows).map((row) => resolveRow(info, row))
    gone.set(member, [...(gone.get(member) ?? []), ...listed])
  }
  const choices = new Map(
    rows.flatMap((choice) =>
      (choice.dataset === undefined ? edited : membersCalled(all, choice.dataset)).map(
        (member) => [member, choice.rows] as const,
      ),
    ),
  )
  return all.map((member) => without(selectRows(member.dataset.info, choices.get(member)), gone.get(member) ?? []))
}

function numbersOf(parts: Parts, length: number): number[] {
  return parts.flatMap((part) => {
    if (typeof part === 'number') return [part]
    const [start, step, count] = sliceBounds(part, length)
    return Array.from({ length: count }, (_, index) => start + index * step)
  })
}

async function rowsOfEpisodes(
  members: NamedDataset[],
  parts: Parts,
  context: Context,
): Promise<Map<NamedDataset, number[]>> {
  const lists = []
  for (const member of members) lists.push({ member, episodes: (await readEpisodes(member.dataset, context)) ?? [] })
  const known = new Set(lists.flatMap(({ episodes }) => episodes.map(({ number }) => number)))
  if (known.size === 0) throw new UserError(`There is no column "${EPISODE_FIELD}" to tell the episodes apart`)
  const missing = parts.find((part) => typeof part === 'number' && !known.has(part))
  if (missing !== undefined) throw new UserError(`There is no episode ${String(missing)}`)
  const length = [...known].reduce((most, number) => (number > most ? number : most), 0) + 1
  const chosen = new Set(numbersOf(parts, length))
  return new Map(
    lists.map(({ member, episodes }) => [
      member,
      numbersOf(
        episodes.filter(({ number }) => chosen.has(number)).map(({ start, end }) => [start, end, 1]),
        member.dataset.info.rows,
      ),
    ]),
  )
}

/** Takes room for the rows that go, not for those that stay. */
export function without(rows: RowSelection, gone: number[]): RowSelection {
  const places = Float64Array.from(new Set(gone))
    .sort()
    .map((row) => {
      const place = countBefore(rows, row)
      return place < rows.count && rows.at(place) === row ? place : -1
    })
    .filter((place) => place >= 0)
  if (places.length === 0) return rows
  // How many kept rows lie before each one that goes.
  const keptBefore = { count: places.length, at: (index: number) => places[index] - index }
  return { count: rows.count - places.length, at: (index) => rows.at(index + countBefore(keptBefore, index + 1)) }
}
