import { UserError } from '../../../core/errors.ts'
import { encodePath, unescaped } from '../../../core/text/escapes.ts'
import { hubEndpoint } from './access.ts'

/** A file, a folder or a pattern in a repository of the Hugging Face hub. */
export interface HubAddress {
  type: 'datasets' | 'models' | 'spaces'
  /** OWNER/NAME. The oldest repositories also answer to a name alone. */
  repository: string
  revision: string
  /** Empty for the whole repository. */
  path: string
  /** Where the address leaves no doubt that it names one file. */
  isFile: boolean
}

const PUBLIC_HOSTS = /^https?:\/\/(?:www\.)?(?:huggingface|hf)\.co(?=\/)/i
const TYPE = '(?:(?<type>datasets|models|spaces)/)?'
/** Two kinds of revision have slashes that need no escape, as in `utils/_hf_uris.py` of huggingface_hub. */
const REVISION = '(?<revision>refs/(?:convert/[\\w.-]+|pr/\\d+)|[^/]+)'
const PATH = '(?:/(?<path>.*))?$'

const URI = new RegExp(`^${TYPE}(?<repository>[\\w.-]+/[\\w.-]+)(?:@${REVISION})?${PATH}`, 's')
/** The route follows the repository's name, which may itself be "blob" or "tree". */
const FILES_PAGE = new RegExp(
  `^/${TYPE}(?<repository>[\\w.-]+(?:/[\\w.-]+)?)/(?<route>tree|blob|resolve)/${REVISION}${PATH}`,
)
const FRONT_PAGE = new RegExp(`^/${TYPE}(?<repository>[\\w.-]+(?:/[\\w.-]+)?)(?:/viewer(?:/.*)?)?$`)

const FORM = 'hf://datasets/OWNER/NAME[@REVISION][/PATH]'

function addressOf(parts: Record<string, string | undefined>, path: string): HubAddress {
  const { type = 'models', repository, revision = 'main', route = 'tree' } = parts
  if (`${repository}/${revision}/${path}`.split('/').includes('..'))
    throw new UserError('An address on the hub cannot hold ".."')
  const isFile = route !== 'tree' && path !== '' && !path.includes('*')
  return { type: type as HubAddress['type'], repository: repository!, revision: unescaped(revision), path, isFile }
}

function fromUri(text: string): HubAddress {
  const parts = URI.exec(text.slice('hf://'.length).replace(/\/+$/, ''))?.groups
  if (!parts || /^(datasets|models|spaces|buckets)\//.test(parts.repository))
    throw new UserError(`${text} names no repository of the hub. The form is ${FORM}`)
  return addressOf(parts, parts.path ?? '')
}

/** Null for anything but `hf://`, and the pages and files of a repository. */
export function hubAddress(typed: string): HubAddress | null {
  const text = typed.trim()
  if (/^hf:\/\//i.test(text)) return fromUri(text)
  const site = PUBLIC_HOSTS.exec(text)?.[0] ?? hubEndpoint()
  if (!text.startsWith(`${site}/`)) return null
  const route = text.slice(site.length).replace(/\/*([?#].*)?$/s, '')
  const parts = (FILES_PAGE.exec(route) ?? FRONT_PAGE.exec(route))?.groups
  return parts ? addressOf(parts, unescaped(parts.path ?? '')) : null
}

/** Where a file's bytes are asked for. */
export function resolveUrl({ type, repository, revision, path }: HubAddress): string {
  const prefix = type === 'models' ? '' : `${type}/`
  return `${hubEndpoint()}/${prefix}${repository}/resolve/${encodeURIComponent(revision)}/${encodePath(path)}`
}

/** As a command takes it. */
export function hubUri({ type, repository, revision, path }: HubAddress): string {
  const at = revision === 'main' ? '' : `@${encodeURIComponent(revision)}`
  return `hf://${type}/${repository}${at}${path && `/${path}`}`
}
