import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, request as httpRequest, type RequestListener } from 'node:http'

// A stand-in for the Hugging Face hub, its CDN and a proxy, each on a port of 127.0.0.1. It follows the hub's pages on
// its API and rate limits, and what `huggingface_hub` 1.32 sends and expects.

export const TOKEN = 'hf_standInToken'
export const STRANGER = 'hf_someoneElse'
const EXPOSED = 'X-Repo-Commit,X-Error-Code,X-Error-Message,ETag,Link,Accept-Ranges,Content-Range,RateLimit'
const REPOSITORY = '(?<repository>[^/]+/[^/]+)'
const API = new RegExp(
  `^/api/(?<type>datasets|models)/${REPOSITORY}(?:/(?<route>tree|revision)/(?<revision>[^/]+)(?:/(?<path>.*))?)?$`,
)
const RESOLVE = new RegExp(`^/(?:(?<type>datasets)/)?${REPOSITORY}/(?<route>resolve)/(?<revision>[^/]+)/(?<path>.+)$`)
const CACHED = new RegExp(`^/api/resolve-cache/(?<type>\\w+)/${REPOSITORY}/(?<revision>[^/]+)/(?<path>.+)$`)

type Files = Record<string, Uint8Array | string>
type Access = 'public' | 'gated' | 'private'

const digest = (content: Uint8Array | string, kind = 'sha256') => createHash(kind).update(content).digest('hex')

async function listen(answer: RequestListener) {
  const requests: { url: string; authorization?: string }[] = []
  const server = createServer((request, response) => {
    response.setHeader('access-control-allow-origin', '*').setHeader('access-control-expose-headers', EXPOSED)
    if (request.method === 'OPTIONS')
      return void response.writeHead(204, { 'access-control-allow-headers': 'authorization, range' }).end()
    requests.push({ url: request.url!, authorization: request.headers.authorization })
    answer(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  }
}

function sendBytes(request, response, bytes: Buffer) {
  const etag = `"${digest(bytes)}"`
  const [, first, last] = /bytes=(\d+)-(\d*)/.exec(request.headers.range ?? '') ?? []
  if (!first) return response.writeHead(200, { etag, 'content-length': bytes.length }).end(bytes)
  if (+first >= bytes.length) return response.writeHead(416).end()
  const body = bytes.subarray(+first, last ? +last + 1 : undefined)
  const range = `bytes ${first}-${+first + body.length - 1}/${bytes.length}`
  response.writeHead(206, { etag, 'content-length': body.length, 'content-range': range }).end(body)
}

function treeOf(files: Map<string, Buffer>, folder: string, recursive: boolean) {
  const entries = new Map()
  for (const [path, bytes] of files) {
    const parts = path.split('/')
    for (let depth = 1; depth < parts.length; depth++)
      entries.set(parts.slice(0, depth).join('/'), { type: 'directory', oid: digest(path, 'sha1'), size: 0 })
    entries.set(path, { type: 'file', oid: digest(bytes, 'sha1'), size: bytes.length })
  }
  const prefix = folder && `${folder}/`
  return Array.from(entries, ([path, entry]) => ({ ...entry, path })).filter(
    ({ path }) => path.startsWith(prefix) && (recursive || !path.slice(prefix.length).includes('/')),
  )
}

export async function standInHub() {
  const repositories = new Map<
    string,
    { access: Access; revisions: Map<string, { sha: string; files: Map<string, Buffer> }> }
  >()
  const blobs = new Map<string, Buffer>()
  const settings = {
    pageSize: 1000,
    /** Where the next page of a list is said to be. */
    nextPageAt: '',
    /** Another address of the CDN. */
    cdnAt: '',
    /** Links that were signed with another have expired. */
    signature: 1,
    /** Until this time every request to the hub gets a 429. */
    limitedUntil: 0,
  }

  const cdn = await listen((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, cdn.url)
    const bytes = searchParams.get('Signature') === String(settings.signature) && blobs.get(pathname.slice(1))
    return bytes ? sendBytes(request, response, bytes) : response.writeHead(403).end()
  })

  const hub = await listen((request, response) => {
    const url = new URL(request.url!, hub.url)
    const json = (body, headers = {}) =>
      response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
    const fail = (status, code, message = code) =>
      response.writeHead(status, { ...(code && { 'x-error-code': code }), 'x-error-message': message }).end(message)
    const wait = Math.ceil((settings.limitedUntil - Date.now()) / 1000)
    if (wait > 0) return response.writeHead(429, { ratelimit: `"resolvers";r=0;t=${wait}` }).end()

    const parts = [CACHED, API, RESOLVE].map((form) => form.exec(url.pathname)).find(Boolean)?.groups
    if (!parts) return fail(404, '', 'Sorry, we cannot find the page')
    const {
      type = 'models',
      repository,
      route = url.pathname.includes('resolve-cache') ? 'cached' : 'revision',
    } = parts
    const [revision, path] = [parts.revision ?? 'main', parts.path ?? ''].map(decodeURIComponent)
    const token = request.headers.authorization?.replace('Bearer ', '')
    if (token && token !== TOKEN && token !== STRANGER)
      return fail(401, '', 'Invalid credentials in Authorization header')
    const found = repositories.get(`${type}/${repository}`)
    if (!found || (found.access === 'private' && token !== TOKEN))
      return token ? fail(404, 'RepoNotFound') : fail(401, '', 'Invalid username or password.')
    if (!found.revisions.has(revision)) return fail(404, 'RevisionNotFound')
    const { sha, files } = found.revisions.get(revision)!

    if (route === 'revision')
      return json({ id: repository, sha, siblings: Array.from(files.keys(), (rfilename) => ({ rfilename })) })
    if (route === 'tree') {
      const entries = treeOf(files, path, /^(true|1)$/i.test(url.searchParams.get('recursive') ?? ''))
      if (path && entries.length === 0) return fail(404, 'EntryNotFound')
      const start = Number(url.searchParams.get('cursor'))
      const end = start + settings.pageSize
      url.searchParams.set('cursor', String(end))
      const link = `<${settings.nextPageAt || hub.url}${url.pathname}${url.search}>; rel="next"`
      return json(entries.slice(start, end), end < entries.length ? { link } : {})
    }
    // A gated repository shows its list of files and its card to anyone.
    if (found.access === 'gated' && token !== TOKEN && path !== 'README.md') return fail(token ? 403 : 401, 'GatedRepo')
    response.setHeader('x-repo-commit', sha)
    const bytes = files.get(path)
    if (!bytes) return fail(404, 'EntryNotFound')
    if (route === 'cached') return sendBytes(request, response, bytes)
    const linked = { 'x-linked-etag': `"${digest(bytes)}"`, 'x-linked-size': bytes.length }
    // Small files stay on the hub, and large ones are on the CDN.
    if (/\.(md|json)$/.test(path)) {
      const location = `/api/resolve-cache/${type}/${repository}/${sha}/${parts.path}`
      return response.writeHead(307, { ...linked, location }).end()
    }
    response
      .writeHead(302, {
        ...linked,
        location: `${settings.cdnAt || cdn.url}/${digest(bytes)}?Signature=${settings.signature}`,
      })
      .end()
  })

  /** It leads to the hub and the CDN, and nowhere else. */
  const proxy = await listen((request, response) => {
    if (![hub, cdn].some(({ url }) => request.url!.startsWith(`${url}/`))) return response.writeHead(403).end()
    const { method, headers } = request
    httpRequest(request.url!, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    ).end()
  })

  return {
    ...hub,
    cdn,
    proxy,
    settings,
    resolved: () => hub.requests.filter(({ url }) => url.includes('/resolve/')).map(({ url }) => url.split('/').at(-1)),
    /** Commits these files, and no others, to "datasets/OWNER/NAME" or "models/OWNER/NAME". */
    push(name: string, content: Files, { access = 'public' as Access, branch = 'main' } = {}) {
      const files = new Map(Object.entries(content).map(([path, bytes]) => [path, Buffer.from(bytes)]))
      for (const bytes of files.values()) blobs.set(digest(bytes), bytes)
      const commit = { sha: digest(Array.from(files, ([path, bytes]) => path + digest(bytes)).join(), 'sha1'), files }
      const revisions = repositories.get(name)?.revisions ?? new Map()
      repositories.set(name, { access, revisions: revisions.set(branch, commit).set(commit.sha, commit) })
    },
    close: () => [hub, cdn, proxy].forEach(({ close }) => close()),
  }
}
