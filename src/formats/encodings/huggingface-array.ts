import { extensionMetadata, extensionName } from '../arrow/metadata.ts'
import { declare, declareSizes, type Decoder, type Site } from './encoding.ts'
import { invalidKey, parseJson } from './json.ts'
import { decodeNested, nestedNumbers } from './lists.ts'
import { isSize } from './shapes.ts'
import { wrongStorage } from './storage.ts'

/** Early releases of `datasets` had the types one module up. */
export const HUGGINGFACE_ARRAY = /^datasets\.features\.(features\.)?Array[2-5]DExtensionType$/

/** One list for each dimension, under the metadata `[shape, dtype]`. `datasets` does not check rows against it. */
export function huggingfaceArray({ field }: Site): Decoder {
  const metadata = parseJson(extensionMetadata(field))
  const sizes: unknown = Array.isArray(metadata) ? metadata[0] : metadata
  if (!Array.isArray(sizes) || !sizes.every((size) => size === null || isSize(size))) {
    throw invalidKey('shape', sizes, 'a list of sizes')
  }
  const nested = nestedNumbers(field)
  if (nested?.sizes.length !== sizes.length)
    throw wrongStorage(field, `numbers in lists ${sizes.length} deep, as its shape needs`)
  const declared = declare({
    encoding: extensionName(field)!,
    dtype: nested.dtype,
    keepsType: 'huggingface',
    ...declareSizes(sizes),
  })
  return { declared, decode: (cells) => decodeNested(declared, cells) }
}
