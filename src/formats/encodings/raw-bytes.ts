import { Uint8 } from 'apache-arrow'
import { extensionName } from '../arrow/metadata.ts'
import { isAnnotated } from '../parquet/origin.ts'
import { declare, declareSizes, type Decoder, type Site } from './encoding.ts'
import { decodeNested } from './lists.ts'
import { fixedLength, isBinary } from './storage.ts'

export const RAW_BYTES = 'raw_bytes'

/** Any other binary column, unless its type gives the bytes a meaning, such as a UUID, an interval or an enum. */
export function rawBytes({ field }: Site): Decoder | null {
  if (!isBinary(field) || extensionName(field) || isAnnotated(field.type)) return null
  const declared = declare({
    encoding: RAW_BYTES,
    dtype: 'uint8',
    cells: 'bytes',
    ...declareSizes([fixedLength(field.type)]),
  })
  return {
    declared,
    decode(cells) {
      const { values } = cells
      const elements = { type: new Uint8(), length: values?.length ?? 0, validity: null, values, children: [] }
      return decodeNested(declared, { ...cells, children: [elements] })
    },
  }
}
