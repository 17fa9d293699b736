import { LoginError } from '../source.ts'

export const PUBLIC_HUB = 'https://huggingface.co'

// Kept here and not in a location, which is posted, listed and written into scripts.
let endpoint = PUBLIC_HUB
let token: string | null = null

/** Where the hub is, with no slash at the end. */
export function hubEndpoint(): string {
  return endpoint
}

export function setHubEndpoint(address: string): void {
  endpoint = new URL(address).href.replace(/\/+$/, '')
}

export function setHubToken(text: string | null): void {
  token = text?.trim() || null
}

export function hasHubToken(): boolean {
  return token !== null
}

export function isOnHub(url: URL): boolean {
  return url.origin === new URL(endpoint).origin
}

/** For the hub alone. `fetch` drops it where a redirect leaves the origin (Fetch, "HTTP-redirect fetch"). */
export function authorisationFor(url: URL): { authorization?: string } {
  if (token === null || !isOnHub(url)) return {}
  // `fetch` would refuse such a header too, but quotes it.
  if (/[^!-~]/.test(token)) throw new LoginError('The token holds a space or another character that no token has')
  return { authorization: `Bearer ${token}` }
}
