import { DataType, type Field } from 'apache-arrow'
import { extensionName } from '../../formats/arrow/metadata.ts'
import { fieldAt } from '../../formats/arrow/types.ts'
import { FIXED_SHAPE_TENSOR, VARIABLE_SHAPE_TENSOR } from '../../formats/encodings/canonical.ts'
import type { TensorColumn } from '../../formats/encodings/column.ts'
import { DAFT } from '../../formats/encodings/daft.ts'
import { HUGGINGFACE_IMAGE, IMAGE_BYTES } from '../../formats/encodings/images.ts'
import { LANCE_IMAGE_TENSOR } from '../../formats/encodings/lance.ts'
import { RAW_BYTES } from '../../formats/encodings/raw-bytes.ts'
import { SPARK_IMAGE } from '../../formats/encodings/spark.ts'
import { childIndex, listItem } from '../../formats/encodings/storage.ts'
import type { Table } from '../../formats/table.ts'
import { bound, type Code, code } from './literal.ts'
import { cannotScript } from './refusal.ts'

const BY_ENCODING = new Map([
  ['ray.data.arrow_tensor', 'read_ray'],
  ['ray.data.arrow_tensor_v2', 'read_ray'],
  ['list_with_shape_column', 'read_data_and_shape'],
  [HUGGINGFACE_IMAGE, 'read_images'],
  [IMAGE_BYTES, 'read_image_files'],
  ['npy_bytes', 'read_npy_cells'],
  [RAW_BYTES, 'read_bytes'],
])

/** Stored like others, as which they would be misread. */
const NOT_SCRIPTED = [SPARK_IMAGE, LANCE_IMAGE_TENSOR]

/** The Python that turns a column's cells into arrays in logical order. */
export function cellReader(table: Table, column: TensorColumn): Code {
  const unknown = (): Error => cannotScript(`read "${column.name}", whose encoding is ${column.encoding}`)
  if (NOT_SCRIPTED.includes(column.encoding)) throw unknown()
  const sizes = column.shape ?? column.uniformShape
  const readerAt = (field: Field, depth: number): Code => {
    if (depth < (column.frameDims ?? 0)) {
      const inner = sizes?.slice(depth + 1).map((size) => size ?? 0) ?? [0, 0]
      const order = column.permutation?.slice(depth + 1).map((dim) => dim - depth - 1)
      return bound('read_frames', {
        read: readerAt(listItem(field)!, depth + 1),
        sizes: order?.map((dim) => inner[dim]) ?? inner,
        dtype: column.dtype.replace('bfloat', 'uint'),
      })
    }
    const extension = extensionName(field)
    const permutation = column.permutation?.slice(depth).map((dim) => dim - depth)
    if (extension === FIXED_SHAPE_TENSOR) return bound('read_fixed', { permutation })
    if (extension === VARIABLE_SHAPE_TENSOR) return bound('read_variable', { permutation })
    const known = BY_ENCODING.get(column.encoding)
    if (known) return bound(known, { mode: column.mode })
    if (DataType.isStruct(field.type))
      return code(childIndex(field, 'shape') < 0 ? 'read_daft_image' : 'read_data_and_shape')
    if (extension === DAFT && column.shape) return code('read_daft_fixed')
    if (!listItem(field) || !sizes) throw unknown()
    return sizes.length === depth + 1 ? code('read_list') : bound('read_nested', { sizes: sizes.slice(depth) })
  }
  return readerAt(fieldAt(table.schema, column.path), 0)
}
