import { messageOf, UserError } from '../../core/errors.ts'
import { EVERY_ROW, type RowQuery } from '../../jobs/table/query.ts'
import type { Opened } from '../../worker/calls/open.ts'
import { type DiffView, NO_DIFF } from '../dataset/diff-view.ts'
import { DEFAULT_DISPLAY, type Display } from '../dataset/display.ts'
import { type Edited, UNEDITED } from '../dataset/edited.ts'
import type { OverviewState } from '../dataset/overview.ts'
import { parseRow } from '../dataset/selection.ts'
import type { EpisodeChoice } from '../dataset/timeline.ts'
import { readDiff, writeDiff } from './diff.ts'
import { readDisplay, writeDisplay } from './display.ts'
import { readEdits, writeEdits } from './edits.ts'
import { readQuery, writeQuery } from './query.ts'

/** All that an address keeps of how a data set is shown and edited. */
export interface SavedView extends Edited {
  column: string | null
  /** Null for the first that holds something. */
  row: number | null
  query: RowQuery
  display: Display
  time: EpisodeChoice
  overview: OverviewState
  diff: DiffView
}

export function encodeView(view: SavedView): URLSearchParams {
  const { column, row, query, display, time, overview } = view
  const params = new URLSearchParams()
  if (column !== null) params.set('column', column)
  if (row !== null) params.set('row', String(row))
  writeEdits(params, view, column)
  writeQuery(params, query)
  writeDisplay(params, display)
  if (time.by !== null) params.set('episodes-by', time.by)
  if (time.episode !== null) params.set('episode', time.episode)
  if (overview.isOpen) params.set('overview', '1')
  if (overview.showsFigures) params.set('figures', '1')
  writeDiff(params, view.diff)
  return params
}

/** A part that is not valid for this data set gives a problem and its default, and the others still count. */
export function decodeView(params: URLSearchParams, opened: Opened): { view: SavedView; problems: string[] } {
  const { info, firstColumn } = opened
  const problems: string[] = []
  const or = <Part>(usual: Part, read: () => Part): Part => {
    try {
      return read()
    } catch (error) {
      problems.push(messageOf(error))
      return usual
    }
  }
  const named = params.get('column')
  const column = or(firstColumn, () => {
    if (named === null || info.columns.some(({ name }) => name === named)) return named ?? firstColumn
    throw new UserError(`The file has no tensor column "${named}"`)
  })
  const view: SavedView = {
    column,
    row: or(null, () => (params.has('row') ? parseRow(params.get('row')!, info.rows) : null)),
    ...or(UNEDITED, () => readEdits(params, named ?? firstColumn)),
    query: or(EVERY_ROW, () => readQuery(params, column)),
    display: or(DEFAULT_DISPLAY, () => readDisplay(params)),
    time: { by: or(null, () => episodeField(params, opened)), episode: params.get('episode') },
    diff: or(NO_DIFF, () => readDiff(params)),
    overview: { isOpen: params.has('overview'), showsFigures: params.has('figures') },
  }
  if (params.has('cut'))
    problems.push('Its lists of rows were too long for a link. A saved recipe holds any number of rules')
  return { view, problems }
}

function episodeField(params: URLSearchParams, { fields }: Opened): string | null {
  const by = params.get('episodes-by')
  if (!by || fields.some(({ name, comparable }) => comparable && name === by)) return by
  throw new UserError(`The file has no ordinary column "${by}" to tell episodes apart`)
}
