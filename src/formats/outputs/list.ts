import { type DataType, Field, List } from 'apache-arrow'
import { elementCount } from '../../core/tensor/tensor.ts'
import type { ArrayData } from '../arrow/array.ts'
import { elementArray, elementField, listOffsets, rowValidity } from './buffers.ts'
import type { Output, OutputLayout, OutputRun } from './output.ts'

function storage({ shape, dtype }: OutputLayout): DataType {
  return shape.reduce((item) => new Field('item', new List(item), true), elementField(dtype)).type
}

/** The lists of one dimension, holding those of the next. */
function level(runs: OutputRun[], layout: OutputLayout, type: DataType, dim: number): ArrayData {
  if (dim === layout.shape.length) return elementArray(runs, layout.dtype)
  const offsets = listOffsets(
    runs.map((run) =>
      run.kind === 'null'
        ? [dim === 0 ? run.count : 0, 0]
        : [run.count * elementCount(run.shape.slice(0, dim)), run.shape[dim]],
    ),
  )
  const children = [level(runs, layout, type.children[0].type, dim + 1)]
  return { type, length: offsets.length - 1, validity: dim === 0 ? rowValidity(runs) : null, offsets, children }
}

export const list: Output = {
  permutes: false,
  fixes: () => [],
  refusal: ({ shape }) => (shape.length === 0 ? 'a scalar has no dimension to make a list of' : null),
  storage,
  encode: (runs, layout) => level(runs, layout, storage(layout), 0),
}
