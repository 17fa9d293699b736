import { UserError } from '../../core/errors.ts'
import { blobSource } from './blob.ts'
import type { OpenSource } from './source.ts'

export const openWebSource: OpenSource = async (location, context) => {
  if (location.kind === 'blob') return blobSource(location.blob)
  if (location.kind === 'url')
    return (await import('./http.ts')).httpSource(location.url, context, location.bytes !== undefined)
  throw new UserError('Only the command line can open a path')
}
