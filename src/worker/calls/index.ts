import * as annotations from './annotations.ts'
import * as check from './check.ts'
import * as data from './data.ts'
import * as diff from './diff.ts'
import * as exporting from './export.ts'
import * as memory from './memory.ts'
import * as normalisation from './normalisation.ts'
import * as open from './open.ts'
import * as rules from './rules.ts'
import * as table from './table.ts'
import * as thumbnails from './thumbnails.ts'
import * as timeline from './timeline.ts'
import * as viewer from './viewer.ts'

/** What the page can ask for. Each call is `(request, context) => Promise<answer>`; both are posted between threads. */
export const calls = {
  ...open,
  ...normalisation,
  ...rules,
  ...data,
  ...table,
  ...exporting,
  ...viewer,
  ...annotations,
  ...memory,
  ...thumbnails,
  ...timeline,
  ...check,
  ...diff,
}

export type CallName = keyof typeof calls
export type CallRequest<Name extends CallName> = Parameters<(typeof calls)[Name]>[0]
export type CallAnswer<Name extends CallName> = Awaited<ReturnType<(typeof calls)[Name]>>
