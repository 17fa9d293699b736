import { LRUCache } from 'lru-cache'
import { noAnswer } from './http-errors.ts'
import { authorisationFor } from './hub/access.ts'

/**
 * Where each address last led. That saves a round trip on each request, and the hub counts only the first step against
 * its rate limit. It outlives a source, since a data set of many shards opens each again and again.
 */
const redirects = new LRUCache<string, string>({ max: 4096 })

interface Asked {
  signal: AbortSignal
  method?: string
  headers?: Record<string, string>
}

/** Every request for data goes through here, so that this alone decides who sees the hub's token. */
export function request(url: URL, { headers, ...rest }: Asked): Promise<Response> {
  // Browsers' caches keep whole files badly in pieces, and would hide a change.
  const init: RequestInit = { ...rest, headers: { ...headers, ...authorisationFor(url) }, cache: 'no-store' }
  return fetch(url, init).catch((error: unknown) => {
    throw noAnswer(url, error)
  })
}

/** As `request`, but goes straight to where the address led before, for as long as that answers. */
export async function requestFile(url: URL, asked: Asked): Promise<Response> {
  const known = redirects.get(url.href)
  if (known) {
    const response = await request(new URL(known), asked).catch(() => null)
    if (response?.ok) return response
    asked.signal.throwIfAborted()
    await response?.body?.cancel()
    // A signed link expires, and the first address gives a new one.
    redirects.delete(url.href)
  }
  const response = await request(url, asked)
  if (response.ok && response.redirected) redirects.set(url.href, response.url)
  return response
}

/** An address that names no fixed version may lead elsewhere by the time that it is opened again. */
export function forgetRedirect(url: URL): void {
  redirects.delete(url.href)
}
