import { test as base } from '@playwright/test'
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import send from 'send'
import { dist } from '../test/paths.ts'

const SUB_PATH = '/some/where'

/** A plain file server for one test, which sees every request and can be changed or cut off. */
export interface StaticHost {
  url: string
  folderFor: (path: string) => string
  headers: Record<string, string>
  isDown: boolean
  requests: { method: string; url: string; headers: IncomingHttpHeaders }[]
}

export const test = base.extend<{ host: StaticHost }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, provide) => {
    const host: StaticHost = { url: '', folderFor: () => dist, headers: {}, isDown: false, requests: [] }
    const server = createServer((request, response) => {
      if (host.isDown) return void request.destroy()
      host.requests.push({ method: request.method!, url: request.url!, headers: request.headers })
      const { pathname } = new URL(request.url!, host.url)
      if (!pathname.startsWith(`${SUB_PATH}/`)) return void response.writeHead(404).end()
      response.setHeaders(new Map(Object.entries(host.headers)))
      const path = pathname.slice(SUB_PATH.length)
      send(request, path, { root: host.folderFor(path) }).pipe(response)
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    host.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}/`
    await provide(host)
    server.close().closeAllConnections()
  },
  baseURL: ({ host }, provide) => provide(host.url),
})

/** The site's file that an address names. */
export const fileAt = (host: StaticHost, address: string) =>
  new URL(address, host.url).href.replace(host.url, '') || 'index.html'
