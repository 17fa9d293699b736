import { messageOf } from '../core/errors.ts'
import { onDatasetChange, type Source, useDataset } from './dataset.ts'
import { showMessage } from './messages.ts'

export interface AddressPart {
  /** Called once the linked file is open and the stores have reset. What it throws is shown, and other parts go on. */
  read(params: URLSearchParams): void
  /** Adds what differs from the default. */
  write(params: URLSearchParams): void
  /** Such as a store's `subscribe`. */
  subscribe(listener: () => void): unknown
}

// Safari throws after 100 changes of the address in 30 seconds.
const WRITE_MS = 350

const parts: AddressPart[] = []
/** Kept for parts whose code loads after the file has opened. */
let restored: URLSearchParams | null = null
let timer: ReturnType<typeof setTimeout> | undefined
let unwritten = false

/** Keeps one part of the view in the address. Call at the top level of the module that owns the part. */
export function addressPart(part: AddressPart): void {
  parts.push(part)
  part.subscribe(scheduleWrite)
  if (restored) readPart(part, restored)
}

export function restoreView(params: URLSearchParams): void {
  restored = params
  for (const part of parts) readPart(part, params)
}

export function currentView(): URLSearchParams {
  const params = new URLSearchParams()
  for (const part of parts) part.write(params)
  return params
}

export function addressParams(): URLSearchParams {
  return new URLSearchParams(`${location.search.slice(1)}&${location.hash.slice(1)}`)
}

/** What names the open data set and its view. */
export function paramsOf(source: Source): URLSearchParams {
  return new URLSearchParams([...sourceEntries(source), ...currentView()])
}

/** The address of what is on the screen now. */
export function currentAddress(): string {
  const { source } = useDataset.getState()
  const page = location.href.replace(/[?#].*/s, '')
  if (!source) return page
  const text = String(paramsOf(source)).replace(/%(2C|2F|3A|3D|40)/g, decodeURIComponent)
  // A browser never sends the fragment, so the names in a local file stay on the computer even on a reload.
  return `${page}${source.link ? '?' : '#'}${text}`
}

function sourceEntries({ link, groups, group, options }: Source): string[][] {
  const entries: string[][] = link ? [link] : []
  if (!link || groups.length > 1) entries.push(['file', group.name])
  if (options.raw) entries.push(['raw', '1'])
  else if (options.rowsAxis !== 'auto') entries.push(['rows-axis', String(options.rowsAxis ?? 'none')])
  return entries
}

function readPart(part: AddressPart, params: URLSearchParams): void {
  try {
    part.read(params)
  } catch (error) {
    showMessage({ title: 'Part of the address was left out', text: messageOf(error) })
  }
}

function scheduleWrite(): void {
  unwritten = true
  timer ??= setTimeout(write)
}

function write(): void {
  timer = undefined
  if (!unwritten) return
  unwritten = false
  history.replaceState(null, '', currentAddress())
  timer = setTimeout(write, WRITE_MS)
}

onDatasetChange(() => {
  restored = null
  scheduleWrite()
})
