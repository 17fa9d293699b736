import type { Recipe, Slice } from '../../core/recipe/recipe.ts'
import type { OutputType } from '../../formats/outputs/types.ts'
import type { Codec } from '../../formats/table.ts'
import type { Target } from '../../formats/writers/targets.ts'

export interface ColumnEdit {
  column: string
  recipe: Recipe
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
}
