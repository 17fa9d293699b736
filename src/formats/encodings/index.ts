import { extensionName } from '../arrow/metadata.ts'
import { FIXED_SHAPE_TENSOR, fixedShapeTensor, VARIABLE_SHAPE_TENSOR, variableShapeTensor } from './canonical.ts'
import { DAFT, daft } from './daft.ts'
import { dataShapeStruct } from './data-shape-struct.ts'
import type { Decoder, Encoding, Site } from './encoding.ts'
import { frames, itemSite } from './frames.ts'
import { HUGGINGFACE_ARRAY, huggingfaceArray } from './huggingface-array.ts'
import { huggingfaceImage, imageBytes } from './images.ts'
import { lists } from './lists.ts'
import { npyBytes } from './npy-bytes.ts'
import { rawBytes } from './raw-bytes.ts'
import { rayTensor, rayVariableTensor } from './ray.ts'
import { listWithShapeColumn } from './shape-column.ts'
import { holdsNoNumbers } from './storage.ts'

/** Encodings that a field declares, by extension name. */
const EXTENSIONS: [string | RegExp, Encoding][] = [
  [FIXED_SHAPE_TENSOR, fixedShapeTensor],
  [VARIABLE_SHAPE_TENSOR, variableShapeTensor],
  [HUGGINGFACE_ARRAY, huggingfaceArray],
  ['ray.data.arrow_tensor', rayTensor],
  ['ray.data.arrow_tensor_v2', rayTensor],
  ['ray.data.arrow_variable_shaped_tensor', rayVariableTensor],
  [DAFT, daft],
]

/** Encodings that are told by the storage or the first cell. The first that takes a field has it. */
const CONVENTIONS: Encoding[] = [
  listOfTensors,
  listWithShapeColumn,
  lists,
  dataShapeStruct,
  huggingfaceImage,
  npyBytes,
  imageBytes,
  rawBytes,
]

export async function listOfTensors(site: Site): Promise<Decoder | null> {
  const items = itemSite(site)
  // Lists of plain lists are one tensor, and lists of bytes are more likely hashes or text than frames.
  const item = items && (await findDecoder(items, [lists, rawBytes]))
  return item && frames(site, item)
}

export async function findDecoder(site: Site, except: Encoding[] = []): Promise<Decoder | null> {
  const name = extensionName(site.field) ?? ''
  const declared = EXTENSIONS.filter(([key]) => (typeof key === 'string' ? key === name : key.test(name)))
  // The tensor types allow such elements, so the column is valid, and an ordinary one.
  if (declared.length > 0 && holdsNoNumbers(site.field)) return null
  for (const encoding of [...declared.map(([, known]) => known), ...CONVENTIONS]) {
    const decoder = except.includes(encoding) ? null : await encoding(site)
    if (decoder) return decoder
  }
  return null
}
