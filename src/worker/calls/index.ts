import type { Context } from '../../formats/context.ts'
import { closeScan, joinScan } from '../scans.ts'
import * as check from './check.ts'
import * as data from './data.ts'
import * as diff from './diff.ts'
import * as memory from './memory.ts'
import * as normalisation from './normalisation.ts'
import * as open from './open.ts'
import * as rules from './rules.ts'
import * as table from './table.ts'
import * as thumbnails from './thumbnails.ts'
import * as timeline from './timeline.ts'
import * as viewer from './viewer.ts'

type Call<Request, Answer> = (request: Request, context: Context) => Promise<Answer>

/** For code that the first picture does without. */
function onDemand<Request, Answer>(load: () => Promise<Call<Request, Answer>>): Call<Request, Answer> {
  return async (request, context) => (await load())(request, context)
}

/** What the page can ask for. Each call is `(request, context) => Promise<answer>`; both are posted between threads. */
export const calls = {
  ...open,
  ...normalisation,
  ...rules,
  ...data,
  ...table,
  ...viewer,
  ...memory,
  ...thumbnails,
  ...timeline,
  ...check,
  joinScan,
  closeScan,
  ...diff,
  previewExport: onDemand(async () => (await import('./export.ts')).previewExport),
  runExport: onDemand(async () => (await import('./export.ts')).runExport),
  exportScript: onDemand(async () => (await import('./script.ts')).exportScript),
  exportRecipe: onDemand(async () => (await import('./script.ts')).exportRecipe),
  fitRecipe: onDemand(async () => (await import('./script.ts')).fitRecipe),
  judgeAnnotation: onDemand(async () => (await import('./annotations.ts')).judgeAnnotation),
  objectsOfRow: onDemand(async () => (await import('./annotations.ts')).objectsOfRow),
  /** Frees the disk space of large exports from earlier visits. */
  async clearOldExports(_request: object): Promise<void> {
    await (await import('../destination.ts')).clearScratch()
  },
}

export type CallName = keyof typeof calls
export type CallRequest<Name extends CallName> = Parameters<(typeof calls)[Name]>[0]
export type CallAnswer<Name extends CallName> = Awaited<ReturnType<(typeof calls)[Name]>>
