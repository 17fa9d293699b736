import { createStore } from 'zustand/vanilla'
import { messageOf } from '../../core/errors.ts'
import type { Member } from '../../dataset/collection.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { type Ask, type Extent, isSmall } from '../../jobs/overview/ask.ts'
import type { Summary } from '../../jobs/overview/summary.ts'
import { familyOf } from '../app/source.ts'
import { newestWins, until, type Watched } from '../store.ts'
import { columnEditsOf } from './edited.ts'
import type { Edits } from './edits.ts'
import type { Scope, Services } from './scope.ts'

/** Once every row of so small a collection was checked, it is checked again after each edit: that takes a second or so. */
const RECHECKED_BYTES = 64 * 2 ** 20

export interface ScanState {
  result: Summary | null
  /** The columns whose edits are no longer those that `result` was made with. */
  changed: ReadonlySet<string>
  /** Whether there are any. Its findings and its verdict then say nothing of the data as it now is. */
  isStale: boolean
  work: Extent | null
  error: string | null
}

/** What is known of a collection's values. Its splits share it, and it follows their edits. */
export interface Scan extends Watched<ScanState> {
  /** Its id in the worker. */
  id: number
  members: Member[]
  /** Whether all of it can be sampled unasked. */
  isSmall: boolean
  /** It lasts until the last data set that joined is closed. */
  join(scope: Scope): void
  /** Looks at the first rows of a column. */
  glimpse(dataset: string, column: string): void
  /** Samples every column of every data set, this one first. */
  sample(dataset?: string): void
  /** Gives whether every row was read: not if that failed, or the user cancelled it. */
  checkEveryRow: () => Promise<boolean>
  /** Takes in what else has been read. */
  refresh: () => void
}

function changedColumns(before: ColumnEdit[], after: ColumnEdit[]): Set<string> {
  const [old, now] = [before, after].map((edits) => new Map(edits.map((edit) => [edit.column, JSON.stringify(edit)])))
  return new Set([...old.keys(), ...now.keys()].filter((column) => old.get(column) !== now.get(column)))
}

/** So that the Overview fills in: the first rows of one data set, its sample, and then ever more of the others. */
function sampleSteps([first, ...others]: string[]): Ask[] {
  const steps: Ask[] = [
    { extent: 'glimpse', datasets: [first] },
    { extent: 'sample', datasets: [first] },
  ]
  for (let count = 2; others.length > 0; count *= 2) steps.push({ extent: 'sample', datasets: others.splice(0, count) })
  return steps
}

export function createScan({ call, activity }: Services, { id, source, info }: Scope, edits: Edits): Scan {
  const store = createStore<ScanState>(() => ({
    result: null,
    changed: new Set(),
    isStale: false,
    work: null,
    error: null,
  }))
  const lifetime = new AbortController()
  const nextRun = newestWins(lifetime.signal)
  const members = source.options.raw ? [source.member] : familyOf(source)
  const bytes = members.reduce((sum, { size }) => sum + (size?.bytes ?? info.bytes), 0)
  const isRemote = members[0].shards[0].kind === 'url'
  const small = isSmall(bytes, isRemote)
  const editsNow = (): ColumnEdit[] => columnEditsOf(edits.getState())
  /** In the order in which they are answered. After an edit, all that were answered are asked again in one go. */
  let asks: Ask[] = []
  let answered = 0
  let judged: ColumnEdit[] = []
  let isSampled = false
  let whole: 'unasked' | 'wanted' | 'done' = 'unasked'
  let joined = 0
  const isWholeRead = (): boolean => whole === 'done'

  function show(change: Partial<ScanState>): void {
    const changed = changedColumns(judged, editsNow())
    store.setState((state) => ({
      ...change,
      changed,
      isStale: changed.size > 0 && (change.result ?? state.result) !== null,
    }))
  }

  async function ask(asked: Ask[], context: Context): Promise<void> {
    const through = editsNow()
    const result = await call('summarise', { scan: id, edits: through, asks: asked }, context)
    judged = through
    show({ result })
  }

  /** An edit does not end it, as that would lose what it has read. What the edit touches is read again afterwards. */
  async function readWhole(signal: AbortSignal): Promise<boolean> {
    store.setState({ work: 'whole' })
    const work = (context: Context): Promise<boolean> => ask([{ extent: 'whole' }], context).then(() => true)
    let isRead: boolean | undefined
    do isRead = await activity.runTask('Checking every row', work, signal)
    while (isRead && store.getState().isStale)
    whole = isRead ? 'done' : 'unasked'
    return isWholeRead()
  }

  async function answerNext(signal: AbortSignal): Promise<void> {
    // Whoever hears of one answer may start another run before this one goes on.
    signal.throwIfAborted()
    const step = asks.slice(0, answered + 1)
    store.setState({ work: step.at(-1)!.extent })
    await ask(step, { signal })
    answered = step.length
  }

  async function run(): Promise<void> {
    if (store.getState().work === 'whole') return
    const signal = nextRun()
    store.setState({ error: null })
    try {
      if (whole === 'wanted' && (await readWhole(signal))) answered = asks.length
      else if (asks.length > 0) await answerNext(signal)
      while (answered < asks.length) await answerNext(signal)
      if (!signal.aborted) store.setState({ work: null })
    } catch (error) {
      if (!signal.aborted) store.setState({ work: null, error: messageOf(error) })
    }
  }

  function sample(dataset = source.member.name): void {
    if (isSampled) return
    isSampled = true
    const names = [dataset, ...members.map(({ name }) => name).filter((name) => name !== dataset)]
    asks = [...asks, ...(small ? [{ extent: 'sample' } as const] : sampleSteps(names))]
    if (store.getState().work === null) void run()
  }

  const stopFollowing = edits.subscribe(({ recipes, rules }, before) => {
    if (recipes === before.recipes && rules === before.rules) return
    show({})
    if (isWholeRead()) whole = bytes <= RECHECKED_BYTES && (small || !isRemote) ? 'wanted' : 'unasked'
    void run()
  })

  function close(): void {
    lifetime.abort()
    stopFollowing()
    call('closeScan', { scan: id }).catch(() => {})
  }

  return {
    ...store,
    id,
    members,
    isSmall: small,
    join({ call: callOwn, signal, retries, source: { member, options } }) {
      joined++
      retries.subscribe(() => void run())
      signal.addEventListener('abort', () => --joined === 0 && close())
      // A failure shows with the first question.
      callOwn('joinScan', { scan: id, member: member.name, members, options }).catch(() => {})
    },
    glimpse(dataset, column) {
      const { result, isStale } = store.getState()
      const isAsked = asks.some((own) => own.column === column && own.datasets![0] === dataset)
      if (isAsked) return
      // Of columns that the user has stepped past, only those that were answered are kept up.
      const waiting = asks.slice(answered).filter((own) => own.column === undefined)
      const isKnown = result?.report.datasets
        .find(({ name }) => name === dataset)
        ?.columns.some(({ name }) => name === column)
      asks = [...asks.slice(0, answered), { extent: 'glimpse', datasets: [dataset], column }, ...waiting]
      if (isKnown && !isStale && store.getState().work === null) answered++
      else void run()
    },
    sample,
    async checkEveryRow() {
      whole = 'wanted'
      void run()
      // An edit may leave a column with less than was read of it, and then with a sample at least.
      sample()
      await until(store, ({ work }) => work !== 'whole')
      return isWholeRead()
    },
    refresh: () => void run(),
  }
}
