import type { Dataset } from '../../../dataset/dataset.ts'
import type { Context } from '../../../formats/context.ts'
import type { Changes } from '../../../formats/sidecars/change.ts'
import type { Location } from '../../../formats/sources/source.ts'
import type { Executor } from '../../pool/executor.ts'
import type { ExportPlan } from '../plan.ts'
import type { Sink, Written } from '../sink.ts'

/** What becomes of one data set of a folder. */
export interface Part {
  dataset: Dataset
  /** Null where its files are only copied. */
  plan: ExportPlan | null
  changes: Changes
  /** Where the container changes. */
  suffix?: string
  /** For each shard: its name in the output, or null if it is left out, and the rows that it keeps. */
  outputs: { name: string | null; rows: number }[]
}

/** One file of an exported folder. */
export interface FolderFile {
  name: string
  source: Location
  isShard: boolean
  /** All besides the source that decides the bytes. Null for a file that describes others, and so depends on them too. */
  key: string | null
  /** Its share of the work, for progress. */
  rows: number
  write(sink: Sink, context: Context, executor?: Executor): Promise<Written>
}
