// @ts-check
import { once } from 'node:events'
import { createServer } from 'node:http'
import send from 'send'
import { dir } from './settings.js'

export const LATENCY_MS = 50

/** Serves the site, and under /data/ the benchmark's files with a delay. @returns {Promise<{ address: string, requests: number[], close(): void }>} */
export async function serveSite() {
  /** When each request for data came. @type {number[]} */
  const requests = []
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1')
    if (!pathname.startsWith('/data/')) return void send(request, pathname, { root: 'dist' }).pipe(response)
    requests.push(Date.now())
    const answer = () => send(request, pathname.slice('/data'.length), { root: dir, cacheControl: false })
    response.setHeader('cache-control', 'no-store')
    setTimeout(() => answer().pipe(response), LATENCY_MS)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  return { address: `http://127.0.0.1:${port}/`, requests, close: () => server.close().closeAllConnections() }
}
