import type { OpenOptions } from '../../dataset/dataset.ts'

/** The parameter that names what to open. */
export type Link = ['url' | 'folder' | 'sample', string]

/** What the address bar holds: a data set, and a view of it. */
export interface Address {
  /** Null for files on this computer. */
  link: Link | null
  /** The data set's name in its collection; null where a link leads to only one. */
  file: string | null
  /** Tells local files from others of their name. Addresses written by 0.1.0 have none. */
  stamp: string | null
  options: OpenOptions
  /** See `view.ts`, which the start page does without. */
  view: URLSearchParams
}

export const AUTO: OpenOptions = { rowsAxis: 'auto' }

export const LINK_KINDS = ['url', 'folder', 'sample'] as const

/** All of it is in the fragment, which a browser never sends: names and signed addresses stay on the computer. */
export function encodeAddress({ link, file, stamp, options, view }: Address): string {
  const params = new URLSearchParams(link ? [link] : [])
  if (file !== null) params.set('file', file)
  if (stamp !== null) params.set('stamp', stamp)
  if (options.raw) params.set('raw', '1')
  else if (options.rowsAxis !== 'auto') params.set('rows-axis', String(options.rowsAxis ?? 'none'))
  // Signs that need no escape stay readable. In a name, such as a column's, "=" does need one.
  const text = String(new URLSearchParams([...params, ...view])).replace(/%(2C|2F|3A|40)/g, decodeURIComponent)
  return `#${text.replace(/=[^&]*/g, (value) => value.replaceAll('%3D', '='))}`
}

/** Null where it names nothing to open. The query counts too, unless the fragment names something itself. */
export function decodeAddress(href: string): Address | null {
  const { search, hash } = new URL(href)
  const fragment = new URLSearchParams(hash.slice(1))
  const standsAlone = [...LINK_KINDS, 'stamp'].some((name) => fragment.has(name))
  const query = [...new URLSearchParams(standsAlone ? '' : search)].filter(([name]) => !fragment.has(name))
  const view = new URLSearchParams([...query, ...fragment])
  const take = (name: string): string | null => {
    const value = view.get(name)
    view.delete(name)
    return value
  }
  const kind = LINK_KINDS.find((name) => view.has(name))
  const link: Link | null = kind ? [kind, take(kind)!] : null
  const file = take('file')
  const options = optionsOf(take('raw'), take('rows-axis'))
  return link || file ? { link, file, stamp: take('stamp'), options, view } : null
}

function optionsOf(raw: string | null, axis: string | null): OpenOptions {
  if (raw !== null) return { raw: true }
  return axis === null ? AUTO : axis === '0' ? { rowsAxis: 0 } : {}
}
