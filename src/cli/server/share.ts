import { realpath, stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { encodePath } from '../../core/text/escapes.ts'
import { downloadUrl, isAddress } from '../../formats/sources/address.ts'
import type { UrlLocation } from '../../formats/sources/source.ts'
import { fileSource } from '../file-source.ts'
import { isPictureName } from '../../dataset/shards/pictures.ts'
import { isFolder, listFolder, listRemote } from '../locations.ts'
import { locate } from './folder.ts'
import { relay, relayLatest } from './relay.ts'
import { type Exchange, notFound, sendFile } from './respond.ts'

export const DATA_PATH = '/data/'

/** What the user named, as the server offers it below DATA_PATH. */
export interface Share {
  /** The query that opens it in the page. */
  query: string
  /** A folder's links that are not served, because they lead out of it. */
  withheld: string[]
  /** `name` is the rest of the request's path, decoded. It is only ever compared with names, never opened. */
  answer(exchange: Exchange, name: string): Promise<void>
}

export async function shareOf(target: string): Promise<Share> {
  if (isAddress(target)) return shareRemote(await listRemote(target, {}))
  if (await isFolder(target)) return shareFolder(target)
  // A file that cannot be read is reported in the terminal, at once.
  await (await fileSource(target)).close?.()
  return shareOne(basename(target), (exchange) => sendFile(exchange, resolve(target)))
}

/** The address is relative, since a proxy may serve the page below a path of its own. */
function queryOf(key: 'url' | 'folder', name: string): string {
  return `?${key}=${encodePath(`.${DATA_PATH}${encodePath(name)}`)}`
}

function sendList({ response }: Exchange, name: string, listed: { name: string; bytes?: number }[]): void {
  // "./" keeps a name with a colon from reading as a scheme.
  const files = listed.map((file) => ({ name: file.name, url: `./${encodePath(file.name)}`, bytes: file.bytes }))
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ name, files }))
}

function shareRemote(files: UrlLocation[]): Share {
  const [{ name: only, url, listedIn }] = files
  if (listedIn === undefined) return shareOne(only, (exchange) => relayLatest(exchange, downloadUrl(url)))
  const urls = new Map(files.map((file) => [file.name, file.url]))
  return {
    query: queryOf('folder', ''),
    withheld: [],
    async answer(exchange, name) {
      if (name === '') return sendList(exchange, listedIn, files)
      return urls.has(name) ? relay(exchange, new URL(urls.get(name)!)) : notFound(exchange)
    },
  }
}

function shareOne(fileName: string, sendIt: (exchange: Exchange) => void | Promise<void>): Share {
  return {
    query: queryOf('url', fileName),
    withheld: [],
    answer: async (exchange, name) => (name === fileName ? sendIt(exchange) : notFound(exchange)),
  }
}

async function shareFolder(target: string): Promise<Share> {
  const folder = await realpath(target)
  let paths = new Map<string, string>()

  async function list(): Promise<{ withheld: string[] }> {
    const files = await listFolder(folder)
    const places = await Promise.all(files.map(({ path }) => locate(folder, path)))
    paths = new Map(files.filter((_, index) => places[index] !== 'outside').map(({ name, path }) => [name, path]))
    return { withheld: files.filter(({ name }) => !paths.has(name)).map(({ name }) => name) }
  }

  async function answer(exchange: Exchange, name: string): Promise<void> {
    if (name === '') {
      // Listed afresh, so that reloading the page shows new files.
      await list()
      // With their sizes, a folder of pictures opens without a request for each.
      const sized = Array.from(paths, async ([file, path]) => ({
        name: file,
        bytes: isPictureName(file) ? (await stat(path).catch(() => null))?.size : undefined,
      }))
      return sendList(exchange, basename(resolve(target)), await Promise.all(sized))
    }
    // Checked on each request: a file may have become a link since it was listed.
    const place = paths.has(name) ? await locate(folder, paths.get(name)!) : null
    return place && place !== 'outside' ? sendFile(exchange, place.real) : notFound(exchange)
  }

  return { query: queryOf('folder', ''), ...(await list()), answer }
}
