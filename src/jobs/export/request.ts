import type { ColumnRecipe, Slice } from '../../core/recipe/recipe.ts'
import type { OutputType } from '../../formats/outputs/types.ts'
import type { Codec } from '../../formats/table.ts'
import type { Target } from '../../formats/writers/targets.ts'

/** Tells a data set from others, by its length and a few of one column's rows. */
export interface Fingerprint {
  /** Only for messages: a copy under another name is the same data set. */
  name: string
  rows: number
  sampled: number[]
  digest: string
}

export interface ColumnEdit extends ColumnRecipe {
  column: string
  /** The data sets whose rows the rules name by number. Any other is refused. */
  madeFor?: Fingerprint[]
  /** By default Hugging Face's types are kept where the result fits them, and the rest become canonical. */
  type?: OutputType
}

/** A Python slice of the rows, or their numbers in ascending order. */
export type RowChoice = { slice: Slice } | { indices: ArrayLike<number> }

/** What to export, in a form that can be posted to a worker. */
export interface ExportRequest {
  edits: ColumnEdit[]
  /** Top-level columns to leave out. */
  drop?: string[]
  target: Target
  /** By default the input's, where the target allows it. */
  codec?: Codec
  rows?: RowChoice
  /** Write a file for each shard, and the side files, in place of one file. */
  folder?: boolean
  /** A card beside the files says that Hugging Face `datasets` loads them. */
  forDatasets?: boolean
}
