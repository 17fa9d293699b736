import { extensionMetadata } from '../arrow/metadata.ts'
import type { Decoder, Site } from './encoding.ts'
import { oneShape } from './flat.ts'
import { pictureFiles } from './images.ts'
import { invalidKey, isRecord, parseJson } from './json.ts'
import { isShape } from './shapes.ts'
import { isBinary, wrongStorage } from './storage.ts'

// Lance's python/python/lance/arrow.py.

export const LANCE_IMAGE_TENSOR = 'lance.arrow.fixed_shape_image_tensor'
export const LANCE_ENCODED_IMAGE = 'lance.arrow.encoded_image'

export function lanceImageTensor({ field }: Site): Decoder {
  const metadata = parseJson(extensionMetadata(field))
  const shape = isRecord(metadata) ? metadata.shape : undefined
  if (!isShape(shape)) throw invalidKey('shape', shape, 'a list of sizes')
  return oneShape(field, { encoding: LANCE_IMAGE_TENSOR, shape })
}

export async function lanceEncodedImage(site: Site): Promise<Decoder> {
  if (!isBinary(site.field)) throw wrongStorage(site.field, 'binary')
  return (await pictureFiles(site, LANCE_ENCODED_IMAGE)).decoder
}
