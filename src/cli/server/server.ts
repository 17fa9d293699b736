import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server } from 'node:http'
import { CONTENT_POLICY } from '../../core/site/content-policy.ts'
import { messageOf, UserError } from '../../core/errors.ts'
import { LOCAL_SERVER_MARK } from '../../core/site/local-server.ts'
import { listFolder } from '../locations.ts'
import { type Exchange, notFound, refuse, sendFile } from './respond.ts'
import { DATA_PATH, type Share } from './share.ts'

export const HOST = '127.0.0.1'
/** A steady port suits a standing SSH tunnel. */
const USUAL_PORT = 7423

const LOCAL_NAMES = [HOST, 'localhost', '[::1]']

export interface ServerOptions {
  port?: number
  /** The host names, in lower case, of proxies in front of the server. */
  allowHost?: string[]
}

const HEADERS = {
  'content-security-policy': CONTENT_POLICY,
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-cache',
  'server-timing': LOCAL_SERVER_MARK,
}

/** Any port will do, since a tunnel may change it. */
function nameOf(host: string): string {
  return host.toLowerCase().replace(/:\d+$/, '')
}

/** An unknown host means that a web page has pointed its own domain here. A proxy may pass on its own name, or ours. */
function isForeign({ headers: { host = '', origin } }: IncomingMessage, proxies: string[]): boolean {
  if (![...LOCAL_NAMES, ...proxies].includes(nameOf(host))) return true
  if (origin === undefined) return false
  const asker = /^https?:\/\/(.+)$/.exec(origin)?.[1] ?? ''
  return asker !== host.toLowerCase() && !proxies.includes(nameOf(asker))
}

function decodePath(path: string): string | null {
  try {
    return decodeURIComponent(path)
  } catch {
    return null
  }
}

async function route(
  exchange: Exchange,
  pages: Map<string, string>,
  share: Share | null,
  proxies: string[],
): Promise<void> {
  const { request, response } = exchange
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value)
  if (isForeign(request, proxies))
    return refuse(
      exchange,
      403,
      `Only pages at ${HOST} or localhost may use this server. Behind a proxy, start it with --allow-host and the proxy's host name`,
    )
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.setHeader('allow', 'GET, HEAD')
    return refuse(exchange, 405, 'This server only reads')
  }
  if (share && request.url === '/') return void response.writeHead(302, { location: `./${share.query}` }).end()

  const path = decodePath(request.url!.split('?')[0])
  if (path === null) return refuse(exchange, 400, 'The address is not valid')
  if (share && path.startsWith(DATA_PATH)) {
    // A page among the data must not run with the app's right to read the rest.
    response.setHeader('content-security-policy', "sandbox; default-src 'none'")
    return share.answer(exchange, path.slice(DATA_PATH.length))
  }
  const page = pages.get(path === '/' ? '/index.html' : path)
  return page ? sendFile(exchange, page) : notFound(exchange)
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? USUAL_PORT, HOST), 'listening')
  } catch (error) {
    if (port === undefined) return listen(server, 0)
    const isBusy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
    const cause = isBusy ? 'is already in use' : `cannot be used (${messageOf(error)})`
    throw new UserError(`Port ${port} ${cause}; choose another with --port, or leave that out to get a free one`)
  }
}

/** Serves the built site in the folder `site`, and what was shared. */
export async function startServer(
  site: string,
  share: Share | null,
  { port, allowHost = [] }: ServerOptions,
): Promise<Server> {
  const files = (await listFolder(site)).filter(({ name }) => !name.startsWith('cli/'))
  const pages = new Map(files.map(({ name, path }) => [`/${name}`, path]))
  const server = createServer((request, response) => {
    const exchange = { request, response }
    route(exchange, pages, share, allowHost).catch((error: unknown) => refuse(exchange, 500, messageOf(error)))
  })
  await listen(server, port)
  return server
}
