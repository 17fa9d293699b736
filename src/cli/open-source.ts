import { openWebSource } from '../formats/sources/open.ts'
import type { OpenSource } from '../formats/sources/source.ts'
import { fileSource } from './file-source.ts'

export const openSource: OpenSource = (location, context) =>
  location.kind === 'path' ? fileSource(location.path) : openWebSource(location, context)
