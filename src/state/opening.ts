import { create } from 'zustand'
import { isAbort, messageOf, UserError } from '../core/errors.ts'
import type { Context } from '../formats/context.ts'
import type { Location } from '../formats/sources/source.ts'
import type { OpenOptions } from '../dataset/dataset.ts'
import { call, onWorkerCrash } from '../worker/client.ts'
import { addressParams, currentView, paramsOf, restoreView } from './address.ts'
import { type Link, type Source, useDataset } from './dataset.ts'
import { linkIn, linkLocations } from './links.ts'
import { showMessage } from './messages.ts'
import { runTask } from './tasks.ts'

/** Unrelated data sets, for the user to choose among. */
export const useOffer = create<{ offer: Pick<Source, 'link' | 'groups'> | null }>(() => ({ offer: null }))

const AUTO: OpenOptions = { rowsAxis: 'auto' }

let opening = new AbortController()
/** The view in the page's first address or of the last data set closed, kept until the data set that it belongs to is opened. */
let awaited: URLSearchParams | null = null
let loadPage = async (): Promise<void> => {}

/** Names code that showing a data set needs. It loads while the worker reads the file. */
export function loadWhileOpening(load: () => Promise<void>): void {
  loadPage = load
}

export function openFiles(find: (context: Context) => Promise<Location[]>, link: Link | null = null): void {
  attempt(link?.[1] ?? 'the files', async (context) => {
    const locations = await find(context)
    if (locations.length === 0) throw new UserError('There are no files in it')
    if (locations.length === 1)
      return openGroup({ link, groups: [] }, { name: locations[0].name, shards: locations, sideFiles: [] })
    const groups = await call('group', { locations }, context)
    const group = groups.length === 1 ? groups[0] : groups.find(({ name }) => name === awaited?.get('file'))
    if (group) openGroup({ link, groups }, group)
    else useOffer.setState({ offer: { link, groups } })
  })
}

export function openLink(link: Link): void {
  openFiles((context) => linkLocations(link, context), link)
}

export function openGroup({ link, groups }: Pick<Source, 'link' | 'groups'>, group: Source['group']): void {
  const belongs = awaited && (link ? String(link) === String(linkIn(awaited)) : group.name === awaited.get('file'))
  const view = belongs ? awaited : null
  openSource({ link, groups, group, options: view ? optionsIn(view) : AUTO }, view)
}

export function offerGroups(): void {
  useOffer.setState({ offer: useDataset.getState().source })
}

/** The open data set again, read in another way. */
export function reopen(options: OpenOptions): void {
  openSource({ ...useDataset.getState().source!, options }, null)
}

export function openFromAddress(): void {
  awaited = addressParams()
  const [link, file] = [linkIn(awaited), awaited.get('file')]
  if (link) openLink(link)
  else if (file)
    showMessage({
      title: `This address holds a view of ${file}`,
      text: 'Choose or drop that file to go on from where you were.',
      isNote: true,
    })
}

/** Starts the worker, so that the first file does not wait for it. A failure shows when a file is opened. */
export function warmWorker(): void {
  call('warm', {}).catch(() => {})
}

export function closeDataset(): void {
  opening.abort()
  showMessage(null)
  const { source } = useDataset.getState()
  awaited = source && paramsOf(source)
  void call('close', {})
  useDataset.setState({ info: null, source: null, fields: [], firstColumn: null })
}

function openSource(source: Source, view: URLSearchParams | null): void {
  const { group, options } = source
  const asRaw = {
    label: 'Open as raw bytes',
    run: () => openSource({ ...source, group: { ...group, sideFiles: [] }, options: { raw: true } }, null),
  }
  const work = async (context: Context): Promise<void> => {
    const locations = [...group.shards, ...group.sideFiles]
    const [opened] = await Promise.all([call('prepare', { locations, options }, context), loadPage()])
    context.signal?.throwIfAborted()
    // The worker and the page change data set in one step, so a cancelled open changes neither.
    void call('adopt', {})
    awaited = null
    useDataset.setState(({ generation }) => ({ ...opened, source, generation: generation + 1 }))
    if (view) restoreView(view)
  }
  attempt(group.name, work, group.shards.length === 1 && !options.raw ? asRaw : undefined)
}

/** Cancels the attempt before it. Whatever is open stays open unless the work succeeds. */
function attempt(
  name: string,
  work: (context: Context) => Promise<void>,
  action?: { label: string; run(): void },
): void {
  opening.abort()
  opening = new AbortController()
  useOffer.setState({ offer: null })
  showMessage(null)
  const report = (error: unknown): void => {
    if (!isAbort(error)) showMessage({ title: `Cannot open ${name}`, text: messageOf(error), action })
  }
  void runTask(`Opening ${name}`, (context) => work(context).catch(report), opening.signal)
}

function optionsIn(view: URLSearchParams): OpenOptions {
  if (view.has('raw')) return { raw: true }
  const axis = view.get('rows-axis')
  return axis === null ? AUTO : axis === '0' ? { rowsAxis: 0 } : {}
}

onWorkerCrash((error) => {
  const { source } = useDataset.getState()
  // After the calls that the crash has failed, whose own messages offer no way on.
  setTimeout(() =>
    showMessage({
      title: error.message,
      text: source ? 'Your file is unchanged, and your edits are kept.' : 'Try again, or reload the page.',
      action: source ? { label: 'Reopen the file', run: () => openSource(source, currentView()) } : undefined,
    }),
  )
})
