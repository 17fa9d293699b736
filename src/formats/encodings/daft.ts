import { DataType, type Field } from 'apache-arrow'
import { extensionMetadata } from '../arrow/metadata.ts'
import { isInt128 } from '../arrow/types.ts'
import { declare, type Decoder, type Site } from './encoding.ts'
import { childOf, decodeFlat, oneShape, requireDataAndShape, shapeEachRow } from './flat.ts'
import { invalidKey, isRecord, parseJson } from './json.ts'
import { isShape } from './shapes.ts'
import { childIndex, flatDtype, sizeReader, wrongStorage } from './storage.ts'

// Daft's src/daft-schema/src/{dtype,image_mode}.rs.

export const DAFT = 'daft.super_extension'

/** A mode has a letter for each channel, then perhaps a depth: L, LA16, RGB, RGBA32F. */
function channelsOf(mode: unknown): number | undefined {
  return /^(?:RGBA?|LA?)/.exec(String(mode))?.[0].length
}

const FIXED_SHAPES: Record<string, (parameters: unknown[]) => unknown> = {
  FixedShapeTensor: ([, shape]) => shape,
  Embedding: ([, size]) => [size],
  FixedShapeImage: ([mode, height, width]) => [height, width, channelsOf(mode)],
}

function image(field: Field, mode: unknown): Decoder {
  const [data, ...dims] = ['data', 'height', 'width', 'channel'].map((name) => childIndex(field, name))
  const { children } = field.type
  const dtype =
    data >= 0 && dims.every((dim) => DataType.isInt(children[dim]?.type) && !isInt128(children[dim].type))
      ? flatDtype(children[data])
      : null
  if (!dtype) throw wrongStorage(field, 'a struct of data, height, width and channel')
  const declared = declare({ encoding: DAFT, dtype, uniformShape: [null, null, channelsOf(mode) ?? null] })
  return {
    declared,
    decode(cells) {
      const readers = dims.map((dim) => sizeReader(cells.children[dim]))
      return decodeFlat(declared, childOf(cells, data), (row) => {
        const shape = readers.map((sizeAt) => sizeAt(row))
        return shape.includes(NaN) ? "The picture's shape has a null height, width or channel count" : shape
      })
    },
  }
}

/** Daft marks all of its own types with one name. Those that are not tensors give null. */
export function daft({ field }: Site): Decoder | null {
  const metadata = parseJson(extensionMetadata(field))
  // Before the wrapper with Daft's version, the metadata was the type itself.
  const datatype = isRecord(metadata) ? (metadata.datatype ?? metadata) : null
  const [kind = '', parameters] = (isRecord(datatype) && Object.entries(datatype)[0]) || []
  if (kind === 'Tensor') return shapeEachRow(requireDataAndShape(field), { encoding: DAFT })
  if (kind === 'Image') return image(field, parameters)
  if (!Object.hasOwn(FIXED_SHAPES, kind)) return null
  const shape = Array.isArray(parameters) ? FIXED_SHAPES[kind](parameters) : null
  if (!isShape(shape)) throw invalidKey(kind, parameters, 'a type or mode with a shape')
  return oneShape(field, { encoding: DAFT, shape })
}
