import { createStore } from 'zustand/vanilla'
import { isAbort, messageOf } from '../../core/errors.ts'
import { hasRow } from '../../core/recipe/ranges.ts'
import type { TableField } from '../../jobs/table/fields.ts'
import type { Episode } from '../../jobs/timeline/episodes.ts'
import type { Recording } from '../../jobs/timeline/recording.ts'
import { newestWins, type Watched } from '../store.ts'
import type { DisplayStore } from './display.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'

export const TIME_VIEW = 'time'

/** What an address keeps. */
export interface EpisodeChoice {
  /** The field that tells episodes apart; "" for none, and null until the user chooses. */
  by: string | null
  /** The label of the selected row's episode. */
  episode: string | null
}

export interface TimelineState {
  by: EpisodeChoice['by']
  /** Null until the side files have been read. */
  recording: Recording | null
  /** Null until they have been read, which only the Time view asks for. Without a field, all rows are one. */
  episodes: Episode[] | null
  /** Why all rows are one episode though there is a field. */
  error: string | null
}

export interface Timeline extends Watched<TimelineState> {
  /** The fields that could tell episodes apart. */
  choices: TableField[]
  field: () => TableField | undefined
  setField: (name: string) => void
  /** The selected row's place among the episodes; -1 until they are read. */
  episodeIndex: () => number
  showEpisode: (index: number) => void
  showLabelled: (label: string) => void
  saved(): EpisodeChoice
  /** A row says more than an episode, so it wins. */
  restore(choice: EpisodeChoice, keepRow: boolean): void
}

/** LeRobot's name first, then those of RLDS, Minari and the like. */
const EPISODE_NAMES = [/^episode_index$/, /(^|\.)(episode|trajectory|traj|video|clip|sequence)(_?(id|idx|index))?$/i]

const UNDESCRIBED: Recording = { rate: null, videos: [], names: new Map() }

export function createTimeline(scope: Scope, selection: SelectionStore, display: DisplayStore): Timeline {
  const { info, fields, call, runTask, showMessage, signal: lifetime } = scope
  const store = createStore<TimelineState>(() => ({ by: null, recording: null, episodes: null, error: null }))
  const choices = fields.filter(({ comparable }) => comparable)
  const likeliest = EPISODE_NAMES.map((pattern) => choices.find(({ name }) => pattern.test(name))).find(Boolean)
  const everyRow: Episode[] = [{ label: 'all', ranges: [0, info.rows] }]
  const nextRead = newestWins(lifetime)
  /** The field whose episodes are there or on their way. */
  let asked: TableField | undefined | null = null
  let isDescribed = false
  /** The episode that a link names, until the episodes have been read. */
  let linked: string | null = null

  const isShown = (): boolean => display.getState().view === TIME_VIEW

  function field(): TableField | undefined {
    const { by } = store.getState()
    return by === null ? likeliest : choices.find(({ name }) => name === by)
  }

  function describe(): void {
    if (isDescribed) return
    isDescribed = true
    // A side file that cannot be read is the scan's to report.
    void call('recording', {})
      .catch(() => UNDESCRIBED)
      .then((recording) => store.setState({ recording }))
  }

  async function read(by: TableField | undefined): Promise<void> {
    const signal = nextRead()
    asked = by
    store.setState({ episodes: by ? null : everyRow, error: null })
    if (!by) return
    const fail = (error: unknown): void => {
      const why = isAbort(error) ? 'Finding the episodes was cancelled' : messageOf(error)
      if (!signal.aborted) store.setState({ episodes: everyRow, error: why })
    }
    await runTask('Finding the episodes', (context) => call('episodes', { by }, context).then(arrive, fail), signal)
  }

  function arrive(episodes: Episode[]): void {
    store.setState({ episodes })
    if (linked !== null) showLabelled(linked)
    linked = null
  }

  function follow(): void {
    if (selection.getState().drawn || isShown()) describe()
    if (isShown() && asked !== field()) void read(field())
  }

  function showEpisode(index: number): void {
    const episode = store.getState().episodes?.[index]
    if (episode) selection.select({ row: episode.ranges[0] })
  }

  function showLabelled(label: string): void {
    const index = store.getState().episodes?.findIndex((episode) => episode.label === label.trim()) ?? -1
    if (index < 0) showMessage({ title: 'Cannot go to that episode', text: `No row has ${field()?.name} = ${label}` })
    showEpisode(index)
  }

  let found = -1
  function episodeIndex(): number {
    const { episodes } = store.getState()
    const holds = (episode?: Episode): boolean => !!episode && hasRow(episode.ranges, selection.getState().row)
    if (!holds(episodes?.[found])) found = episodes?.findIndex(holds) ?? -1
    return found
  }

  selection.subscribe(follow)
  display.subscribe(follow)

  return {
    ...store,
    choices,
    field,
    setField(by) {
      store.setState({ by })
      follow()
    },
    episodeIndex,
    showEpisode,
    showLabelled,
    saved() {
      const { by, episodes } = store.getState()
      const isNamed = isShown() && episodes !== everyRow
      return { by, episode: isNamed ? (episodes?.[episodeIndex()]?.label ?? linked) : null }
    },
    restore({ by, episode }, keepRow) {
      linked = keepRow ? null : episode
      store.setState({ by })
      follow()
      const { episodes } = store.getState()
      if (episodes && isShown()) arrive(episodes)
    },
  }
}
