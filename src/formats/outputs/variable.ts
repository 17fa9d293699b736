import { Field, FixedSizeList, Int32, List, Struct } from 'apache-arrow'
import { bytesOf } from '../../core/tensor/dtype.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import type { ArrayData } from '../arrow/array.ts'
import { elementArray, elementField, listOffsets, rowCount, rowValidity } from './buffers.ts'
import { namesAndPermutation } from './fixed.ts'
import type { Output, OutputLayout, OutputRun } from './output.ts'

function storage({ shape, dtype }: OutputLayout): Struct {
  return new Struct([
    new Field('data', new List(elementField(dtype)), true),
    new Field('shape', new FixedSizeList(shape.length, elementField('int32')), true),
  ])
}

function shapeArray(runs: OutputRun[], rank: number): ArrayData {
  const sizes = new Int32Array(rowCount(runs) * rank)
  let row = 0
  for (const run of runs) {
    for (let index = 0; run.kind === 'tensors' && index < run.count; index++) sizes.set(run.shape, (row + index) * rank)
    row += run.count
  }
  return { type: new Int32(), length: sizes.length, validity: null, values: bytesOf(sizes), children: [] }
}

export const variable: Output = {
  permutes: true,
  fixes: () => [],
  refusal: () => null,
  storage,
  extension(layout) {
    const uniform = layout.shape.some((size) => size !== null) ? layout.shape : undefined
    return { name: 'arrow.variable_shape_tensor', metadata: { ...namesAndPermutation(layout), uniform_shape: uniform } }
  },
  encode(runs, layout) {
    const [type, length] = [storage(layout), rowCount(runs)]
    const [data, shape] = type.children.map((field) => ({ type: field.type, length, validity: null }))
    const offsets = listOffsets(runs.map((run) => [run.count, run.kind === 'null' ? 0 : elementCount(run.shape)]))
    const children = [
      { ...data, offsets, children: [elementArray(runs, layout.dtype)] },
      { ...shape, children: [shapeArray(runs, layout.shape.length)] },
    ]
    return { type, length, validity: rowValidity(runs), children }
  },
}
