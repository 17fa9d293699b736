import { bisectLeft } from 'd3-array'
import { createStore } from 'zustand/vanilla'
import type { Watched } from '../store.ts'
import type { SelectionStore } from './selection.ts'

/** Rows in the order of playing, which ascends, and how to get one's pictures. `load` rejects only when aborted. */
export interface Film<Frame> {
  rows: Uint32Array
  load: (row: number, signal: AbortSignal) => Promise<Frame>
}

export interface PlayerState<Frame> {
  /** The cursor's place among the film's rows. */
  place: number
  /** That of the cursor, or the one before until it has come. */
  shown: { row: number; frame: Frame } | null
  isPlaying: boolean
  /** The rows a second that are reached, where the pictures come too slowly for those that were asked for. */
  slowedTo: number | null
}

export interface Player<Frame> extends Watched<PlayerState<Frame>> {
  /** Follows the selected row and reads ahead, until the function that it gives is called. */
  mount: (film: Film<Frame>) => () => void
  play: () => void
  pause: () => void
  /** Selects the row at this place. Playing goes on from there. */
  seek: (place: number) => void
  /** Lets time pass. */
  advance: (seconds: number, rowsPerSecond: number) => void
}

/** Half a second at 30 rows a second, which bridges the opening of a file or the inflating of a page. */
const ROWS_AHEAD = 16
/** With two, the worker has the next request before the page has seen its answer to the last. */
const IN_FLIGHT = 2
const MEASURED_SECONDS = 1
const SLOW_SHARE = 0.9

/**
 * While it plays, only the cursor moves: selecting each row would set every other panel to work. The row is selected
 * once a second, and when it stops. Where the pictures are late it waits for them, and skips none.
 */
export function createPlayer<Frame>(selection: SelectionStore): Player<Frame> {
  const store = createStore<PlayerState<Frame>>(() => ({ place: 0, shown: null, isPlaying: false, slowedTo: null }))
  let rows: Uint32Array = new Uint32Array()
  /** By place; null while on its way. */
  let frames = new Map<number, { frame: Frame } | null>()
  let readAhead = (): void => {}
  /** The part of a row's time that has passed since the cursor moved. */
  let owed = 0
  let measured = { seconds: 0, rows: 0 }

  function moveTo(place: number): void {
    const ready = frames.get(place)
    const { shown } = store.getState()
    const isNew = ready && (shown?.frame !== ready.frame || shown.row !== rows[place])
    store.setState({ place, shown: isNew ? { row: rows[place], frame: ready.frame } : shown })
    readAhead()
  }

  /** Null where the selection has left this film. */
  function selectedPlace(): number | null {
    const { row } = selection.getState()
    const place = bisectLeft(rows, row)
    return rows[place] === row ? place : null
  }

  function follow(): void {
    const place = selectedPlace()
    if (place !== null) moveTo(place)
  }

  function selectCursor(): void {
    if (selectedPlace() !== null) seek(store.getState().place)
  }

  function seek(place: number): void {
    const within = Math.max(0, Math.min(place, rows.length - 1))
    moveTo(within)
    if (rows[within] !== selection.getState().row) selection.select({ row: rows[within] })
  }

  function mount(film: Film<Frame>): () => void {
    const mounted = new AbortController()
    const own: typeof frames = new Map()
    const keepsPlace = film.rows === rows && store.getState().isPlaying
    let inFlight = 0
    rows = film.rows
    frames = own

    async function load(place: number): Promise<void> {
      own.set(place, null)
      inFlight++
      const frame = await film.load(rows[place], mounted.signal)
      inFlight--
      if (mounted.signal.aborted) return
      own.set(place, { frame })
      const cursor = store.getState().place
      // During a drag the cursor has always moved on, and the newest picture is better than none.
      if (!own.get(cursor) && !store.getState().isPlaying) store.setState({ shown: { row: rows[place], frame } })
      moveTo(cursor)
    }
    readAhead = (): void => {
      const { place: cursor } = store.getState()
      const end = Math.min(cursor + ROWS_AHEAD, rows.length)
      for (const [place, ready] of own) if (ready && (place < cursor || place >= end)) own.delete(place)
      for (let place = cursor; place < end && inFlight < IN_FLIGHT && !mounted.signal.aborted; place++)
        if (!own.has(place)) load(place).catch(() => {})
    }

    if (keepsPlace) readAhead()
    else follow()
    const stop = selection.subscribe(({ row }, before) => row !== before.row && follow())
    return () => {
      mounted.abort()
      stop()
    }
  }

  function pause(): void {
    if (!store.getState().isPlaying) return
    store.setState({ isPlaying: false, slowedTo: null })
    selectCursor()
  }

  function takeStock(seconds: number, passed: number, wanted: number, wasLate: boolean): void {
    measured = { seconds: measured.seconds + seconds, rows: measured.rows + passed }
    if (measured.seconds < MEASURED_SECONDS) return
    const reached = measured.rows / measured.seconds
    store.setState({ slowedTo: wasLate && reached < wanted * SLOW_SHARE ? reached : null })
    measured = { seconds: 0, rows: 0 }
    selectCursor()
  }

  return {
    ...store,
    mount,
    pause,
    seek,
    play() {
      if (store.getState().place >= rows.length - 1) seek(0)
      owed = 0
      measured = { seconds: 0, rows: 0 }
      store.setState({ isPlaying: true })
    },
    advance(seconds, rowsPerSecond) {
      const { place: from, isPlaying } = store.getState()
      if (!isPlaying) return
      let place = from
      for (owed += seconds * rowsPerSecond; owed >= 1 && frames.get(place) && frames.get(place + 1); owed--) place++
      // Time spent waiting is not made up for by hurrying.
      owed = Math.min(owed, 1)
      if (place !== from) moveTo(place)
      takeStock(seconds, place - from, rowsPerSecond, !frames.get(Math.min(place + ROWS_AHEAD / 2, rows.length - 1)))
      if (place >= rows.length - 1) pause()
    },
  }
}
