import { advice, UserError } from '../../core/errors.ts'
import { unescaped } from '../../core/text/escapes.ts'
import { hubAddress, resolveUrl } from './hub/address.ts'
import type { UrlLocation } from './source.ts'

const GITHUB_FILE = /^\/([^/]+\/[^/]+)\/(?:blob|raw)\/(.+)$/

/** Object stores have their own logins, but each can also give a file an HTTPS address. */
const STORES: Record<string, { web: string; sign: string; copy: string }> = {
  s3: { web: 'https://BUCKET.s3.amazonaws.com/KEY', sign: 'aws s3 presign', copy: 'aws s3 cp' },
  gs: { web: 'https://storage.googleapis.com/BUCKET/KEY', sign: 'gcloud storage sign-url', copy: 'gcloud storage cp' },
}

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text)
}

/** Whether it is meant as an address of any kind, and so not as a path. */
export function isAddress(text: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(text)
}

function notWeb(address: string): UserError {
  const [, scheme = '', bucket, key] = /^(s3|gs)[acn]?:\/\/([^/]*)\/?(.*)$/is.exec(address.replace(/^gcs/, 'gs')) ?? []
  const store = STORES[scheme.toLowerCase()]
  if (!store) {
    const path = advice(', and a file on this computer is given by its path', '')
    return new UserError(`"${address}" is not a web address; one starts with https://, http:// or hf://${path}`)
  }
  const web = store.web.replace(/BUCKET|KEY/g, (part) => (part === 'KEY' ? key : bucket))
  return new UserError(
    `${scheme}:// addresses cannot be opened. Give a public file as ${web}, get a private one's address from "${store.sign}", or fetch a copy with "${store.copy}"`,
  )
}

/** Where the bytes of the file at `address` are. */
export function downloadUrl(address: string): URL {
  const onHub = hubAddress(address)
  if (onHub?.path) return new URL(resolveUrl(onHub))
  if (!URL.canParse(address) || !isWebAddress(address.trim())) throw notWeb(address)
  const url = new URL(address)
  if (url.username || url.password) {
    throw new UserError('An address with a user name or password cannot be opened; download the file instead')
  }
  // "blob" is the page about a file, and "raw" a redirect that other sites may not follow.
  const [, repository, path] = (/^(www\.)?github\.com$/.test(url.host) && GITHUB_FILE.exec(url.pathname)) || []
  return repository ? new URL(`https://raw.githubusercontent.com/${repository}/${path}`) : url
}

export function urlLocation(address: string): UrlLocation {
  const url = downloadUrl(address)
  return { kind: 'url', url: address, name: unescaped(url.pathname.split('/').findLast(Boolean) ?? url.host) }
}
