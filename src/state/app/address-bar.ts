import { type Address, decodeAddress, encodeAddress } from '../address/address.ts'
import type { Shell } from './shell.ts'

export interface AddressBar {
  /** `isOurs` tells an entry that the page wrote from one that was typed or pasted. */
  read(): { address: Address | null; isOurs: boolean }
  /** A new entry in the history; null is the start page. */
  push(address: Address | null): void
  /** Keeps the present entry in step with `addressNow`, from now until the next call. */
  follow(addressNow: (() => Address) | null): void
  /** Tells it that `addressNow` would give something else. */
  changed: () => void
  /** Writes what is still unwritten. */
  flush(): void
  hrefOf(address: Address | null): string
}

// Safari throws after 100 changes of the address in 30 seconds.
const WRITE_MS = 350
/** Safari cuts addresses at about 80,000 characters. A longer list of rows is kept beside the entry, so it survives a reload. */
const LONGEST_ROWS = 50_000
const LONGEST_EDITS = 25_000

interface Entry {
  rows: string | null
  edits?: [string, string][]
}

const LISTING_EDIT = /^(rule|leave-out)(@|$)/

export function createAddressBar({ location, history }: Shell): AddressBar {
  let addressNow: (() => Address) | null = null
  let timer: ReturnType<typeof setTimeout> | undefined
  let unwritten = false

  const hrefOf = (address: Address | null): string =>
    location.href.replace(/[?#].*/s, '') + (address ? encodeAddress(address) : '')

  function write(method: 'pushState' | 'replaceState', address: Address | null): void {
    const view = new URLSearchParams(address?.view)
    const entry: Entry = { rows: (view.get('rows') ?? '').length > LONGEST_ROWS ? view.get('rows') : null }
    if (entry.rows) view.delete('rows')
    const edits = [...view].filter(([key]) => LISTING_EDIT.test(key))
    if (String(new URLSearchParams(edits)).length > LONGEST_EDITS) {
      entry.edits = edits
      for (const [key] of edits) view.delete(key)
      // Whoever is sent this address must learn that it lacks them.
      view.set('cut', '1')
    }
    history[method](entry, '', hrefOf(address && { ...address, view }))
  }

  function flush(): void {
    if (unwritten && addressNow) write('replaceState', addressNow())
    unwritten = false
  }

  function tick(): void {
    timer = unwritten ? setTimeout(tick, WRITE_MS) : undefined
    flush()
  }

  function changed(): void {
    unwritten = true
    timer ??= setTimeout(tick)
  }

  return {
    read() {
      const address = decodeAddress(location.href)
      const entry = history.state as Entry | null
      if (entry?.rows) address?.view.set('rows', entry.rows)
      if (entry?.edits) address?.view.delete('cut')
      for (const [key, text] of entry?.edits ?? []) address?.view.append(key, text)
      return { address, isOurs: entry !== null }
    },
    push: (address) => write('pushState', address),
    follow(next) {
      addressNow = next
      changed()
    },
    changed,
    flush,
    hrefOf,
  }
}
