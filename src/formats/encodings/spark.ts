import { DataType, Uint8 } from 'apache-arrow'
import { isInt128 } from '../arrow/types.ts'
import { declare, type Decoder, type Site } from './encoding.ts'
import { childOf, decodeFlat } from './flat.ts'
import { childIndex, isBinary, sizeReader } from './storage.ts'

// Spark's mllib/src/main/scala/org/apache/spark/ml/image/ImageSchema.scala.

export const SPARK_IMAGE = 'spark_image'

const MEMBERS = ['origin', 'height', 'width', 'nChannels', 'mode', 'data']

/** A struct whose bytes are a picture as OpenCV holds it: H × W × C, with blue first. */
export function sparkImage({ field }: Site): Decoder | null {
  const members = MEMBERS.map((name) => childIndex(field, name))
  if (members.includes(-1) || field.type.children.length !== MEMBERS.length) return null
  const [origin, height, width, channels, , data] = members
  const dims = [height, width, channels]
  const { children } = field.type
  const isSize = (dim: number): boolean => DataType.isInt(children[dim].type) && !isInt128(children[dim].type)
  if (!dims.every(isSize) || !isBinary(children[data])) return null

  const declared = declare({
    encoding: SPARK_IMAGE,
    dtype: 'uint8',
    dimNames: ['H', 'W', 'C'],
    uniformShape: [null, null, null],
  })
  return {
    declared,
    showsChildren: true,
    keptChild: origin,
    decode(cells) {
      const readers = dims.map((dim) => sizeReader(cells.children[dim]))
      const bytes = childOf(cells, data)
      const { values } = bytes
      const elements = { type: new Uint8(), length: values?.length ?? 0, validity: null, values, children: [] }
      const runs = decodeFlat(declared, { ...bytes, children: [elements] }, (row) => {
        const shape = readers.map((sizeAt) => sizeAt(row))
        return shape.includes(NaN) ? 'The picture has no size, as where Spark could not decode its file' : shape
      })
      return runs.map((run) => (run.kind === 'tensors' ? { ...run, colours: 'bgr' } : run))
    },
  }
}
