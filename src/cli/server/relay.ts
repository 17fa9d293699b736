import { pipeline } from 'node:stream/promises'
import { type Exchange, refuse } from './respond.ts'

const RELAYED_HEADERS = ['content-type', 'content-length', 'content-range', 'etag', 'last-modified', 'retry-after']

/** Passes a request on to the one address that was named. The page can then read it whatever its CORS rules are. */
export async function relay(exchange: Exchange, url: URL): Promise<void> {
  const { request, response } = exchange
  const controller = new AbortController()
  response.once('close', () => controller.abort())
  const headers = { 'accept-encoding': 'identity', ...(request.headers.range && { range: request.headers.range }) }
  const answer = await fetch(url, { method: request.method, headers, signal: controller.signal }).catch(() => null)
  if (!answer) return refuse(exchange, 502, `Cannot reach ${url.host}`)
  for (const name of RELAYED_HEADERS) {
    if (answer.headers.has(name)) response.setHeader(name, answer.headers.get(name)!)
  }
  response.writeHead(answer.status)
  // If either side hangs up, the pipeline closes the other, and the page tries again.
  await pipeline(answer.body ?? [], response).catch(() => {})
}
