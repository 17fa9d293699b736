import { extensionName } from '../arrow/metadata.ts'
import { FIXED_SHAPE_TENSOR, fixedShapeTensor, VARIABLE_SHAPE_TENSOR, variableShapeTensor } from './canonical.ts'
import { DAFT, daft } from './daft.ts'
import { dataShapeStruct } from './data-shape-struct.ts'
import type { Decoder, Encoding, Site } from './encoding.ts'
import { frames, itemSite } from './frames.ts'
import { HUGGINGFACE_ARRAY, huggingfaceArray } from './huggingface-array.ts'
import { huggingfaceImage, imageBytes } from './images.ts'
import { LANCE_ENCODED_IMAGE, LANCE_IMAGE_TENSOR, lanceEncodedImage, lanceImageTensor } from './lance.ts'
import { lists } from './lists.ts'
import { npyBytes } from './npy-bytes.ts'
import { rawBytes } from './raw-bytes.ts'
import { rayTensor, rayVariableTensor } from './ray.ts'
import { listWithShapeColumn } from './shape-column.ts'
import { sparkImage } from './spark.ts'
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
  [LANCE_IMAGE_TENSOR, lanceImageTensor],
  [LANCE_ENCODED_IMAGE, lanceEncodedImage],
]

/** Encodings that are told by the storage or the first cell. The first that takes a field has it. */
const CONVENTIONS: Encoding[] = [
  listOfTensors,
  listWithShapeColumn,
  lists,
  dataShapeStruct,
  huggingfaceImage,
  sparkImage,
  npyBytes,
  imageBytes,
  rawBytes,
]

async function framesOf(site: Site, except: Encoding[]): Promise<Decoder | null> {
  const items = itemSite(site)
  const item = items && (await findDecoder(items, except))
  return item && frames(site, item)
}

/** Lists of plain lists are one tensor, and lists of bytes are more likely hashes or text than frames. */
function listOfTensors(site: Site): Promise<Decoder | null> {
  return framesOf(site, [lists, rawBytes])
}

/** One member of a list of structs, as a list. A plain list is a frame too, since it has to go back into its struct. */
export function stepMember(site: Site): Promise<Decoder | null> {
  return framesOf(site, [rawBytes])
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
