import { useStore } from 'zustand'
import type { Media } from '../../core/media.ts'
import { TIME_FIELD } from '../../jobs/export/episode-field.ts'
import type { Recording } from '../../jobs/timeline/recording.ts'
import type { EditedColumn } from '../../jobs/timeline/tracks.ts'
import { shownRecipe, shownRules } from '../../state/dataset/edits.ts'
import { useDataset, useEdits } from '../../state/hooks/dataset.ts'
import { useCall } from '../../state/hooks/use-call.ts'
import type { SeriesSource } from '../../worker/calls/timeline.ts'

export interface Camera extends EditedColumn {
  /** Width over height. */
  aspect: number
}

export interface Plot {
  title: string
  names: string[]
  source: SeriesSource
}

export interface Tracks {
  cameras: Camera[]
  plots: Plot[]
  media: (Media & { column: string })[]
  /** The names of the other columns of tensors or measurements. */
  unshown: string[]
}

/** Each costs a read for every episode, and no window has room for more. */
const MOST_TENSORS = 24
const MOST_SCALARS = 8

/** What each column is in the Time view, judged from this row on. Null until that is known. */
export function useTracks({ names }: Recording, from: number): { tracks: Tracks | null; error: string | null } {
  const { info, fields, reach } = useDataset()
  const edits = useEdits()
  useStore(reach)
  const columns = info.columns.slice(0, MOST_TENSORS).map(({ name: column }) => ({
    column,
    rules: reach.bound(column, shownRules(edits, column)),
    recipe: shownRecipe(edits, column),
    names: names.get(column) ?? [],
  }))
  const bound = columns.flatMap(({ rules, ...rest }) => (rules ? { ...rest, rules } : []))
  const isBound = bound.length === columns.length
  const { answer, error } = useCall('tracks', isBound ? { columns: bound, from } : null)
  if (!answer || !isBound) return { tracks: null, error }

  const tracks: Tracks = { cameras: [], plots: [], media: [], unshown: [] }
  answer.forEach((track, index) => {
    const { column, rules, recipe } = bound[index]
    if (track.shows === 'camera') tracks.cameras.push({ column, rules, recipe, aspect: track.aspect })
    else if (track.shows === 'media') tracks.media.push({ ...track.media, column })
    else if (track.shows === 'nothing') tracks.unshown.push(column)
    else {
      const source = { column, rules, recipe, lines: track.names.length }
      tracks.plots.push({ title: column, names: track.names, source })
    }
  })
  // LeRobot stores a vector of one, such as a reward, as a plain number. Integers are indices and labels.
  const scalars = fields.filter(
    ({ name, type, comparable }) => comparable && name !== TIME_FIELD && /^(float|double|halffloat|bool)/.test(type),
  )
  for (const { name, path } of scalars.slice(0, MOST_SCALARS))
    tracks.plots.push({ title: name, names: ['value'], source: { path } })
  tracks.unshown.push(...[...info.columns.slice(MOST_TENSORS), ...scalars.slice(MOST_SCALARS)].map(({ name }) => name))
  return { tracks, error }
}
