import type { Field } from 'apache-arrow'
import type { Run } from '../../core/tensor/tensor.ts'
import type { ArrayData } from '../arrow/array.ts'
import type { Context } from '../context.ts'
import type { ColumnInfo, TensorColumn } from './column.ts'

/** A field in which an encoding may find tensors. */
export interface Site {
  field: Field
  /** Set where the file's Hugging Face features call it an Image, or a list of them. */
  image?: { mode?: string }
  /** A field beside it that is named as its shapes, and can hold them. */
  shapes?: Site
  /** The first row that holds something, as an array of one row; null if none does near the start. */
  firstCell(): Promise<{ cell: ArrayData; row: number } | null>
  cellAt(row: number): Promise<ArrayData>
}

/** What a field's type declares. */
export type Declared = Omit<ColumnInfo, 'name'> & Pick<TensorColumn, 'mode'>

/** Turns cells into tensors, and knows nothing of the container that they came from. */
export interface Decoder {
  declared: Declared
  decode: (cells: ArrayData, context: Context) => Run[] | Promise<Run[]>
  /** For a struct: the child that holds each row's shape. */
  shapeChild?: number
  /** For a struct: its children can still be named as columns of their own. */
  showsChildren?: true
  /** For a struct: a child that says more than the tensor does, and so outlives the struct. */
  keptChild?: number
  /** Set where `decode` takes a struct of the field's cells and those of its site's `shapes`. */
  needsShapes?: boolean
  /** How many times larger than its cell a tensor is, where cells are compressed. */
  growth?: number
}

/** Null where the field is not of this encoding; a UserError where it claims to be and is invalid. */
export type Encoding = (site: Site) => Decoder | null | Promise<Decoder | null>

export function declare(known: Pick<Declared, 'encoding' | 'dtype'> & Partial<Declared>): Declared {
  const { encoding, dtype, ...rest } = known
  return { encoding, dtype, shape: null, dimNames: null, permutation: null, uniformShape: null, ...rest }
}

/** From the sizes that the type fixes: a shape where it fixes them all. */
export function declareSizes(sizes: (number | null)[]): Pick<Declared, 'shape' | 'uniformShape'> {
  return sizes.every((size) => size !== null)
    ? { shape: sizes, uniformShape: null }
    : { shape: null, uniformShape: sizes }
}
