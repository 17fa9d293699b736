import { Uint8 } from 'apache-arrow'
import { extensionName } from '../arrow/metadata.ts'
import { declare, declareSizes, type Decoder, type Site } from './encoding.ts'
import { decodeNested } from './lists.ts'
import { fixedLength, isBinary } from './storage.ts'

export const RAW_BYTES = 'raw_bytes'

/** Any other binary column, unless an extension type gives its bytes a meaning, such as a UUID or a geometry. */
export function rawBytes({ field }: Site): Decoder | null {
  if (!isBinary(field) || extensionName(field)) return null
  const declared = declare({ encoding: RAW_BYTES, dtype: 'uint8', ...declareSizes([fixedLength(field.type)]) })
  return {
    declared,
    decode(cells) {
      const { values } = cells
      const elements = { type: new Uint8(), length: values?.length ?? 0, validity: null, values, children: [] }
      return decodeNested(declared, { ...cells, children: [elements] })
    },
  }
}
