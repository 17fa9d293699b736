import { type Address, decodeAddress, encodeAddress } from '../address/address.ts'
import type { Shell } from './shell.ts'

export interface AddressBar {
  /** `isOurs` tells an entry that the page wrote from one that was typed or pasted. */
  read(): { address: Address | null; isOurs: boolean }
  /** A new entry in the history; null is the start page. */
  push(address: Address | null): void
  /** Rewrites the present entry. */
  replace(address: Address | null): void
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
/** Safari cuts addresses at about 80,000 characters. Longer lists of rows are kept beside the entry, and survive a reload. */
const LONGEST_LISTS = 60_000
const LISTS_ROWS = /^(rows|rule|leave-out)(@|$)/

interface Entry {
  lists: [string, string][]
}

/** `onFollowed` is called each time that the present entry has been brought in step. */
export function createAddressBar({ location, history }: Shell, onFollowed: () => void): AddressBar {
  let addressNow: (() => Address) | null = null
  let timer: ReturnType<typeof setTimeout> | undefined
  let unwritten = false

  const hrefOf = (address: Address | null): string =>
    location.href.replace(/[?#].*/s, '') + (address ? encodeAddress(address) : '')

  function write(method: 'pushState' | 'replaceState', address: Address | null): void {
    const view = new URLSearchParams(address?.view)
    const lists = [...view].filter(([key]) => LISTS_ROWS.test(key))
    const entry: Entry = { lists: String(new URLSearchParams(lists)).length > LONGEST_LISTS ? lists : [] }
    for (const [key] of entry.lists) view.delete(key)
    // Whoever is sent this address must learn that it lacks them.
    if (entry.lists.length > 0) view.set('cut', '1')
    history[method](entry, '', hrefOf(address && { ...address, view }))
  }

  function flush(): void {
    if (unwritten && addressNow) {
      write('replaceState', addressNow())
      onFollowed()
    }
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
      if (entry?.lists.length) address?.view.delete('cut')
      for (const [key, text] of entry?.lists ?? []) address?.view.append(key, text)
      return { address, isOurs: entry !== null }
    },
    push: (address) => write('pushState', address),
    replace: (address) => write('replaceState', address),
    follow(next) {
      addressNow = next
      changed()
    },
    changed,
    flush,
    hrefOf,
  }
}
