import { Field, List } from 'apache-arrow'
import { elementCount, tensorAt, type TensorRun } from '../../core/tensor/tensor.ts'
import type { ArrayData } from '../arrow/array.ts'
import { listOffsets, rowValidity } from './buffers.ts'
import type { OutputLayout, OutputRun } from './output.ts'

// A list of tensors in each row is read as one tensor with a dimension in front. This takes that dimension off again.

export function frameLayout<T extends OutputLayout>(row: T): T {
  const { shape, dimNames, permutation } = row
  return {
    ...row,
    shape: shape.slice(1),
    dimNames: dimNames?.slice(1) ?? null,
    permutation: permutation?.slice(1).map((dim) => dim - 1) ?? null,
  }
}

/** A frame whose elements are all null was a null frame. */
export function splitFrames(run: TensorRun): OutputRun[] {
  const frames = { ...frameLayout(run), count: run.count * run.shape[0] }
  if (!run.valid || elementCount(frames.shape) === 0) return [frames]
  return Array.from({ length: frames.count }, (_, index): OutputRun => {
    const frame = tensorAt(frames, index)
    return frame.valid?.includes(1) === false ? { kind: 'null', count: 1 } : { ...frame, kind: 'tensors', count: 1 }
  })
}

/** `item` is the column's field as it would be with one frame a row. */
export function framesField(item: Field, metadata: Map<string, string>): Field {
  return new Field(item.name, new List(new Field('item', item.type, true, item.metadata)), item.nullable, metadata)
}

export function framesArray(rows: OutputRun[], frames: ArrayData, field: Field): ArrayData {
  const offsets = listOffsets(rows.map((run) => [run.count, run.kind === 'null' ? 0 : run.shape[0]]))
  return { type: field.type, length: offsets.length - 1, validity: rowValidity(rows), offsets, children: [frames] }
}
