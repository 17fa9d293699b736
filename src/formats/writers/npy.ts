import type { Schema } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import { npyHeader } from '../arrays/npy-header.ts'
import { unpackBits } from '../arrow/bitmap.ts'
import { dtypeOf } from '../arrow/types.ts'
import type { Writer } from './writer.ts'

/** The tensor's physical elements as a whole file. */
export function npyFile(tensor: Tensor): Uint8Array[] {
  if (tensor.valid?.includes(0)) throw new UserError('The row has null elements, which a .npy file cannot hold')
  return [npyHeader(tensor.dtype, tensor.shape), tensor.bytes]
}

/** Stacks the rows of a schema's only column, a fixed-size list with no nulls. */
export function createNpyWriter(schema: Schema, shape: number[]): Writer {
  const dtype = dtypeOf(schema.fields[0].type.children[0].type) ?? 'bfloat16'
  return {
    sequential: false,
    begin: () => [npyHeader(dtype, shape)],
    async encode([column]) {
      const { values, length } = column.children[0]
      return { rows: column.length, chunks: [dtype === 'bool' ? unpackBits(values!, length) : values!], note: null }
    },
    append: (batch) => batch.chunks,
    finish: async () => [],
  }
}
