import { UserError } from '../../core/errors.ts'
import type { Location } from './source.ts'

const HUGGING_FACE = ['huggingface.co', 'www.huggingface.co', 'hf.co']

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text)
}

/** Where the bytes of the file at `address` are. */
export function downloadUrl(address: string): URL {
  if (!URL.canParse(address) || !isWebAddress(address.trim())) {
    throw new UserError(`"${address}" is not a web address; one starts with https:// or http://`)
  }
  const url = new URL(address)
  if (url.username || url.password) {
    throw new UserError('An address with a user name or password cannot be opened; download the file instead')
  }
  if (HUGGING_FACE.includes(url.hostname)) {
    // "blob" is the page about a file. It follows the repository's name, which may itself be "blob".
    url.pathname = url.pathname.replace(/^((?:\/datasets|\/spaces)?(?:\/[^/]+){1,2})\/blob\//, '$1/resolve/')
  }
  return url
}

export function urlLocation(address: string): Location {
  const url = downloadUrl(address)
  const last = url.pathname.split('/').findLast(Boolean) ?? url.host
  // URLSearchParams decodes without throwing on a stray "%".
  const name = new URLSearchParams(`name=${last.replace(/[+&]/g, encodeURIComponent)}`).get('name')!
  return { kind: 'url', url: address, name }
}
