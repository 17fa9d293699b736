import { pipeline } from 'node:stream/promises'
import { messageOf } from '../../core/errors.ts'
import { RELAYED_ERROR, statusError } from '../../formats/sources/http-errors.ts'
import { forgetRedirect, requestFile } from '../../formats/sources/http-request.ts'
import { type Exchange, refuse } from './respond.ts'

const FILE_HEADERS = ['content-type', 'content-length', 'content-range', 'etag', 'last-modified']
const WAIT_HEADERS = ['retry-after', 'ratelimit']
const OUT_OF_RANGE = 416

/** The page would otherwise blame this server. */
function refuseFor(exchange: Exchange, status: number, error: unknown): void {
  exchange.response.setHeader(RELAYED_ERROR, encodeURIComponent(messageOf(error)))
  refuse(exchange, status, messageOf(error))
}

/** Passes a request on to an address that was named. The page can then read it whatever its CORS rules are. */
export async function relay(exchange: Exchange, url: URL): Promise<void> {
  const { request, response } = exchange
  const controller = new AbortController()
  response.once('close', () => controller.abort())
  const headers = { 'accept-encoding': 'identity', ...(request.headers.range && { range: request.headers.range }) }
  const answer = await requestFile(url, { method: request.method, headers, signal: controller.signal }).catch(
    (error: unknown) => refuseFor(exchange, 502, error),
  )
  if (!answer) return
  const isFile = answer.ok || answer.status === OUT_OF_RANGE
  for (const name of isFile ? FILE_HEADERS : WAIT_HEADERS) {
    if (answer.headers.has(name)) response.setHeader(name, answer.headers.get(name)!)
  }
  if (!isFile) return refuseFor(exchange, answer.status, statusError(url, answer))
  response.writeHead(answer.status)
  // If either side hangs up, the pipeline closes the other, and the page tries again.
  await pipeline(answer.body ?? [], response).catch(() => {})
}

/** For an address whose file may be replaced. The page begins at the first byte each time that it opens one. */
export function relayLatest(exchange: Exchange, url: URL): Promise<void> {
  if (exchange.request.headers.range?.startsWith('bytes=0-')) forgetRedirect(url)
  return relay(exchange, url)
}
