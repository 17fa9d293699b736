import type { SavedView } from '../../core/memory/format.ts'
import type { DType } from '../../core/tensor/dtype.ts'
import type { Run } from '../../core/tensor/tensor.ts'
import type { Context } from '../context.ts'
import type { FieldPath, Weight } from '../table.ts'

/** What the file declares about a tensor column, as plain JSON. */
export interface ColumnInfo {
  /** Dotted inside structs. */
  name: string
  /** The extension name if there is one, else a name such as `list` or `huggingface_image`. */
  encoding: string
  /** Where each cell has its own type (images, `.npy` cells), that of the first cell. */
  dtype: DType
  /** Physical; null where it varies or is not declared. */
  shape: number[] | null
  dimNames: string[] | null
  permutation: number[] | null
  /** The sizes that the type fixes for every row, where `shape` is null and the rank is known. */
  uniformShape: (number | null)[] | null
  /**
   * Set where each row is a list of tensors in this encoding: how many leading dimensions are such lists, usually 1.
   * A null frame reads as null elements.
   */
  frameDims?: number
  /** Set where the frames are one member of a list of structs, so their number cannot change. */
  inSteps?: true
  /** Set where cells are not numbers: picture files, such files each beside its `path`, or bytes of unknown meaning. */
  cells?: 'pictures' | 'named pictures' | 'bytes'
  /** The output type that is this encoding. An export may keep it, so that what loaded the input loads the output. */
  keepsType?: 'huggingface' | 'image' | 'list'
  /** Set where this is only the bytes of the column of that name. It is passed over unless it is named. */
  partOf?: string
  /** Left out where shards differ in it. */
  saved?: SavedView
}

/** The tensors that an encoding finds in one field of one table. */
export interface TensorColumn extends ColumnInfo {
  path: FieldPath
  /** The mode of Pillow's that a Hugging Face Image declares, to which every picture is converted. */
  mode?: string
  /** A column beside this one that only holds its shapes. */
  shapePath?: FieldPath
  /** Where each element has a field: those after the first. */
  morePaths?: FieldPath[]
  /** A child that a conversion keeps, as a field beside the column. */
  keptPath?: FieldPath
  /** As `Table.weigh`, but of the decoded tensors, which for image cells are larger. */
  weigh(row: number, context: Context, until?: number): Promise<Weight>
  /** Runs whose counts add up to `end - start`. */
  read(start: number, end: number, context: Context): Promise<Run[]>
  /** Each row's physical shape, or null for a null row or a shape that is invalid. Reads no values where it can. */
  readShapes(start: number, end: number, context: Context): Promise<(number[] | null)[]>
}

export interface BadColumn {
  name: string
  error: string
}

/** The columns that are meant where none is named. */
export function mainColumns<Column extends ColumnInfo>(columns: Column[]): Column[] {
  return columns.filter(({ partOf }) => partOf === undefined)
}
