import { UserError } from '../../../core/errors.ts'
import { encodePath } from '../../../core/text/escapes.ts'
import { globTest, pathTest } from '../../../core/text/glob.ts'
import type { Context } from '../../context.ts'
import { isRecord } from '../../encodings/json.ts'
import { urlLocation } from '../address.ts'
import { brokenDownload, statusError } from '../http-errors.ts'
import { request } from '../http-request.ts'
import { withRetries } from '../http-retry.ts'
import type { UrlLocation } from '../source.ts'
import { hubEndpoint } from './access.ts'
import { type HubAddress, hubUri, resolveUrl } from './address.ts'
import { NoEntry } from './errors.ts'

interface Entry {
  path: string
  size: number
}

/** What `datasets` loads and this does not. The hub keeps a Parquet copy of such data. */
const OTHER_FORMATS = /\.(tar|zip|[ct]sv|jsonl|h(df)?5)(\.(gz|zst))?$/i
const OWN_FORMATS = /\.(parquet|arrow|np[yz]|safetensors|pth?|png|jpe?g)$/i

function apiUrl({ type, repository, revision }: HubAddress, route: string, rest: string): URL {
  return new URL(`${hubEndpoint()}/api/${type}/${repository}/${route}/${encodeURIComponent(revision)}${rest}`)
}

function notTheHub({ host }: URL): UserError {
  return new UserError(`${host} did not answer as the Hugging Face hub does. A proxy or a login page may be in the way`)
}

/** The hub pages as GitHub does: a `Link` header names the next page. */
function askHub(url: URL, { signal }: Context): Promise<{ body: unknown; next: URL | null }> {
  return withRetries(url, signal, async (attempt) => {
    const response = await request(url, { signal: attempt.signal })
    if (!response.ok) throw statusError(url, response)
    const body: unknown = await response.json().catch((error: unknown) => {
      throw error instanceof SyntaxError ? notTheHub(url) : brokenDownload(url)
    })
    const next = /<([^>]+)>\s*;\s*rel="?next\b/.exec(response.headers.get('link') ?? '')?.[1]
    return { body, next: next ? new URL(next, url) : null }
  })
}

/** All files are then read at one commit, whatever is pushed meanwhile. */
async function atCommit(address: HubAddress, context: Context): Promise<HubAddress> {
  if (/^[0-9a-f]{40}$/.test(address.revision)) return address
  const url = apiUrl(address, 'revision', '?expand=sha')
  const { body } = await askHub(url, context)
  if (!isRecord(body) || typeof body.sha !== 'string') throw notTheHub(url)
  return { ...address, revision: body.sha }
}

async function entriesBelow(address: HubAddress, folder: string, context: Context): Promise<Entry[]> {
  const entries: Entry[] = []
  const asked = new Set<string>()
  let url: URL | null = apiUrl(address, 'tree', `${folder && `/${encodePath(folder)}`}?recursive=true`)
  while (url) {
    asked.add(url.href)
    const { body, next } = await askHub(url, context)
    if (!Array.isArray(body) || (next && asked.has(next.href))) throw notTheHub(url)
    for (const entry of body.filter(isRecord).filter(({ type }) => type === 'file'))
      entries.push({ path: String(entry.path), size: Number(entry.size) })
    url = next
  }
  return entries
}

/** A pattern's files are named from the folder before its first star, as on a disk. */
function splitPattern(path: string): { folder: string; pattern: string | null } {
  if (!path.includes('*')) return { folder: path, pattern: null }
  const slash = path.lastIndexOf('/', path.indexOf('*'))
  return { folder: path.slice(0, Math.max(0, slash)), pattern: path.slice(slash + 1) }
}

/** A star reaches into folders, as in a local pattern, and `**` may stand for none, as in the hub's own. */
function nameTest(pattern: string): (name: string) => boolean {
  const tests = [globTest(pattern), pathTest(pattern)]
  return (name) => tests.some((test) => test(name))
}

/** A name becomes a path in an export, so none may lead out of its folder. This also leaves out hidden files. */
const isPlain = (name: string): boolean => !/(^|[/\\])\./.test(name)

function requireData(address: HubAddress, names: string[]): void {
  const other = names.find((name) => OTHER_FORMATS.test(name))
  if (address.type !== 'datasets' || !other || names.some((name) => OWN_FORMATS.test(name))) return
  const copy = `hf://datasets/${address.repository}@refs/convert/parquet`
  throw new UserError(
    `The data is in files such as ${other}, which cannot be opened. The hub keeps a Parquet copy of most public data sets: try ${copy}`,
  )
}

/** The file that an address names, or the files at any depth in its folder, or those that match its pattern. */
export async function listHub(address: HubAddress, context: Context): Promise<UrlLocation[]> {
  const alone = [urlLocation(resolveUrl(address))]
  if (address.isFile) return alone
  const { folder, pattern } = splitPattern(address.path)
  const commit = await atCommit(address, context)
  const entries = await entriesBelow(commit, folder, context).catch((error: unknown) => {
    if (error instanceof NoEntry) return []
    throw error
  })
  const prefix = folder && `${folder}/`
  const below = entries.filter(({ path }) => path.startsWith(prefix))
  // Only reading it tells a file from a path that is not there.
  if (below.length === 0 && !pattern && folder) return alone

  const listedIn = hubUri({ ...address, path: folder })
  const files = below.map(({ path, size }): UrlLocation => {
    const url = resolveUrl({ ...commit, path })
    return {
      kind: 'url',
      url,
      name: path.slice(prefix.length),
      listedIn,
      bytes: size,
      ...(!pattern && { inFolder: true }),
    }
  })
  const matches = pattern ? nameTest(pattern) : () => true
  const found = files.filter(({ name }) => isPlain(name) && matches(name))
  if (found.length === 0)
    throw new UserError(pattern ? `No file matches ${hubUri(address)}` : `${listedIn} holds no files`)
  requireData(
    address,
    found.map(({ name }) => name),
  )
  return found
}
