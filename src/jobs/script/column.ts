import type { Schema } from 'apache-arrow'
import { planRecipe, resolveDim } from '../../core/recipe/plan.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { fieldAt, isText } from '../../formats/arrow/types.ts'
import type { TensorColumn } from '../../formats/encodings/column.ts'
import { HUGGINGFACE_IMAGE, IMAGE_BYTES } from '../../formats/encodings/images.ts'
import { childIndex } from '../../formats/encodings/storage.ts'
import { frameLayout } from '../../formats/outputs/frames.ts'
import { extensionEntries } from '../../formats/outputs/index.ts'
import type { OutputType } from '../../formats/outputs/types.ts'
import type { FieldPath, Table } from '../../formats/table.ts'
import type { ColumnPlan } from '../export/column-plan.ts'
import { cellReader } from './cell-reader.ts'
import { bound, bytes, call, type Code, code, dict, tuple } from './literal.ts'
import { cannotScript } from './refusal.ts'
import type { ColumnSteps } from './steps.ts'

const WRITERS: Record<OutputType, string> = {
  fixed: 'write_fixed',
  variable: 'write_variable',
  huggingface: 'write_lists',
  image: 'write_image',
  list: 'write_lists',
}

/** The script finds a column by the names down to it, which must therefore be unique. */
export function namesOf(schema: Schema, path: FieldPath): string[] {
  return path.map((index, depth) => {
    const siblings = depth === 0 ? schema.fields : fieldAt(schema, path.slice(0, depth)).type.children
    const { name } = siblings[index]
    if (siblings.filter((field: { name: string }) => field.name === name).length > 1)
      throw cannotScript(`tell apart the columns that are all named "${name}"`)
    return name
  })
}

export interface ColumnSource {
  table: Table
  column: TensorColumn
  plan: ColumnPlan
  /** One row, before its rules and after them. */
  sample: Layout
  ruled: Layout
}

/** The script's `Column`. With `ownShapes`, each output file takes its sizes from its own rows. */
export function columnCode(source: ColumnSource, steps: ColumnSteps, ownShapes: boolean): Code {
  const { table, column, plan, sample } = source
  const { type, layout, frames } = plan
  if (column.inSteps) throw cannotScript(`convert "${column.name}", which lies in a list of structs`)
  const fromImages = column.encoding === HUGGINGFACE_IMAGE || column.encoding === IMAGE_BYTES
  if (fromImages && sample.dtype !== 'uint8' && sample.impliedNames?.includes('C'))
    throw cannotScript(`read "${column.name}": Pillow has no ${sample.dtype} colour pictures`)

  const entries = extensionEntries(type, frames ? frameLayout(layout) : layout)
  const extension = entries.length > 0 ? dict(entries.map(([key, text]) => [bytes(key), bytes(text)])) : undefined
  const field = fieldAt(table.schema, column.path)
  const keepsNames =
    type === 'image' &&
    !plan.inPlace &&
    column.encoding === HUGGINGFACE_IMAGE &&
    !column.frameDims &&
    isText(field.type.children[childIndex(field, 'path')].type)
  const read = cellReader(table, column)
  return call('Column', {
    path: tuple(namesOf(table.schema, column.path)),
    shapes_in: column.shapePath && namesOf(table.schema, column.shapePath).at(-1),
    read: column.frameDims && !allowsUnequalFrames(plan, source.ruled) ? bound('read_equal_frames', { read }) : read,
    ...steps,
    repaint: plan.inPlace && code('repainted'),
    write: frames ? bound('write_frames', { write: code(WRITERS[type]), extension }) : code(WRITERS[type]),
    dtype: type === 'image' ? null : layout.dtype,
    shape: type === 'image' ? null : layout.shape.map((size) => (ownShapes ? null : size)),
    permutation: layout.permutation ?? undefined,
    extension: frames ? undefined : extension,
    finish: keepsNames ? code('keep_file_names') : undefined,
  })
}

/** Frames of unequal shape are converted one by one, which is right only if the recipe leaves their order alone. */
function allowsUnequalFrames({ frames, recipe }: ColumnPlan, sample: Layout): boolean {
  const { logical, logicalNames, recipe: own } = planRecipe(sample, { ...recipe, to: undefined, keepLogical: false })
  const dims = [...(own.take ?? []).map(({ dim }) => dim), ...(own.flip ?? [])]
  return frames && !recipe.strides && dims.every((dim) => resolveDim(dim, logical.shape, logicalNames) > 0)
}
