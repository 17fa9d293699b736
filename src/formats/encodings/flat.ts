import { DataType, type Field } from 'apache-arrow'
import type { DType } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { elementCount, type Run } from '../../core/tensor/tensor.ts'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import { andBits } from '../arrow/bitmap.ts'
import { declare, type Declared, type Decoder } from './encoding.ts'
import { RunBuilder } from './run-builder.ts'
import { countProblem, listedShapes, type ShapeReader, sizesProblem } from './shapes.ts'
import { childIndex, fixedLength, flatDtype, isIntegerList, startsOf, wrongStorage } from './storage.ts'

// Most encodings keep a row's elements in one flat list, and differ only in where its shape is.

export function decodeFlat(declared: Declared, lists: ArrayData, shapeOf: ShapeReader): Run[] {
  const [builder, startOf] = [new RunBuilder(declared, lists.children[0]), startsOf(lists)]
  for (let row = 0; row < lists.length; row++) {
    if (!isValid(lists, row)) {
      builder.addNull()
      continue
    }
    const shape = shapeOf(row)
    const count = startOf(row + 1) - startOf(row)
    if (typeof shape === 'string') builder.addInvalid(shape)
    else if (elementCount(shape) !== count) builder.addInvalid(countProblem(shape, count))
    else {
      const problem = sizesProblem(shape, declared.uniformShape)
      if (problem) builder.addInvalid(problem)
      else builder.add(shape, startOf(row))
    }
  }
  return builder.finish()
}

/** A flat list whose shape is in the column's metadata. */
export function oneShape(field: Field, known: Partial<Declared> & { encoding: string; shape: number[] }): Decoder {
  const [dtype, length, { shape }] = [flatDtype(field), fixedLength(field.type), known]
  if (!dtype) throw wrongStorage(field, 'a list of numbers or booleans')
  if (length !== null && length !== elementCount(shape)) {
    const needs = plural(elementCount(shape), 'element')
    throw new UserError(
      `The declared shape ${formatShape(shape)} needs ${needs}, but each row has ${formatCount(length)}`,
    )
  }
  const declared = declare({ ...known, dtype })
  return {
    declared,
    decode(cells) {
      if (length === null || cells.validity || cells.length === 0) return decodeFlat(declared, cells, () => shape)
      const builder = new RunBuilder(declared, cells.children[0])
      builder.add(shape, 0, cells.length)
      return builder.finish()
    },
  }
}

/** A struct's child, null also where the struct is: a null struct hides children that are marked valid. */
export function childOf(struct: ArrayData, index: number): ArrayData {
  const child = struct.children[index]
  return { ...child, validity: andBits(struct.validity, child.validity, struct.length) }
}

export interface DataAndShape {
  data: number
  shape: number
  dtype: DType
  /** Null unless the shapes are fixed-size lists. */
  rank: number | null
}

/** Finds the parts of a `struct<data, shape>`. */
export function dataAndShape(field: Field): DataAndShape | null {
  if (!DataType.isStruct(field.type)) return null
  const [{ children }, data, shape] = [field.type, childIndex(field, 'data'), childIndex(field, 'shape')]
  const dtype = data >= 0 && shape >= 0 && isIntegerList(children[shape]) ? flatDtype(children[data]) : null
  return dtype && { data, shape, dtype, rank: fixedLength(children[shape].type) }
}

export function requireDataAndShape(field: Field): DataAndShape {
  const parts = dataAndShape(field)
  if (!parts) throw wrongStorage(field, 'a struct of numeric data and an integer shape')
  return parts
}

/** A flat list with its shape beside it in a struct. */
export function shapeEachRow(
  { data, shape, dtype, rank }: DataAndShape,
  known: Partial<Declared> & { encoding: string },
): Decoder {
  const uniformShape = known.uniformShape ?? (rank === null ? null : Array<null>(rank).fill(null))
  const declared = declare({ ...known, dtype, uniformShape })
  return {
    declared,
    shapeChild: shape,
    decode: (cells) => decodeFlat(declared, childOf(cells, data), listedShapes(cells.children[shape])),
  }
}
