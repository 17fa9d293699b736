import { UserError } from '../../core/errors.ts'
import { blobSource } from './blob.ts'
import type { OpenSource } from './source.ts'

export const openWebSource: OpenSource = async (location) => {
  if (location.kind === 'blob') return blobSource(location.blob)
  throw new UserError('Only the command line can open a path')
}
