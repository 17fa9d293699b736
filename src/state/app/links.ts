import * as v from 'valibot'
import { UserError } from '../../core/errors.ts'
import type { Context } from '../../formats/context.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { WorkerCall } from '../../worker/client.ts'
import type { Link } from '../address/address.ts'

/** A static host cannot list a folder. */
const SAMPLE_FOLDERS = new Map([['photos', ['train.parquet', 'validation.parquet']]])

export async function linkLocations([kind, address]: Link, call: WorkerCall, context: Context): Promise<Location[]> {
  if (kind === 'url') return call('listAddress', { address: absolute(address) }, context)
  if (kind === 'folder') return listFolder(absolute(address), context)
  const paths = SAMPLE_FOLDERS.get(address)?.map((file) => [address, file]) ?? [[address]]
  return Promise.all(paths.map((path) => fetchSample(path, context)))
}

/** Whole: a sample is small, and this works offline and on hosts that serve no ranges. */
async function fetchSample(path: string[], context: Context): Promise<Location> {
  const response = await download(`samples/${path.map(encodeURIComponent).join('/')}`, 'The sample', context)
  return { kind: 'blob', name: path.join('/'), blob: await response.blob() }
}

/** An address may be relative to the page. Any other text is left for the URL reader to refuse. */
function absolute(address: string): string {
  if (address === '' || URL.canParse(address) || !URL.canParse(address, location.href)) return address
  return new URL(address, location.href).href
}

const LISTING = v.object({
  name: v.string(),
  files: v.array(v.object({ name: v.string(), url: v.string(), bytes: v.fallback(v.optional(v.number()), undefined) })),
})

async function listFolder(address: string, context: Context): Promise<Location[]> {
  const response = await download(address, 'The list of files', context)
  const { success, output: listing } = v.safeParse(
    LISTING,
    await response.json().catch(() => context.signal?.throwIfAborted()),
  )
  if (!success || !listing.files.every(({ url }) => URL.canParse(url, response.url)))
    throw new UserError('This is not a list of files. Expected JSON with a "name", and "files" of "name" and "url"')
  return listing.files.map(({ name, url, bytes }) => ({
    kind: 'url',
    name,
    listedIn: listing.name,
    url: new URL(url, response.url).href,
    bytes,
  }))
}

async function download(address: string, what: string, { signal }: Context): Promise<Response> {
  const response = await fetch(address, { signal }).catch(() => {
    signal?.throwIfAborted()
    throw new UserError(`${what} could not be fetched: the server is out of reach, or does not allow this page (CORS)`)
  })
  if (!response.ok) throw new UserError(`${what} could not be fetched: the server answered ${response.status}`)
  return response
}
