import { FixedSizeList } from 'apache-arrow'
import { identity } from '../../core/tensor/permutation.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { elementArray, elementField, rowCount, rowValidity } from './buffers.ts'
import type { Output, OutputLayout } from './output.ts'

/** The keys that both canonical types share. The specification leaves unset keys out; pyarrow refuses nulls. */
export function namesAndPermutation({ dimNames, permutation }: OutputLayout): object {
  return {
    permutation: permutation?.length ? permutation : undefined,
    dim_names: dimNames?.length ? dimNames : undefined,
  }
}

function storage({ shape, dtype }: OutputLayout): FixedSizeList {
  return new FixedSizeList(elementCount(shape as number[]), elementField(dtype))
}

export const fixed: Output = {
  permutes: true,
  fixes: identity,
  refusal: () => null,
  storage,
  extension: (layout) => ({
    name: 'arrow.fixed_shape_tensor',
    metadata: { shape: layout.shape, ...namesAndPermutation(layout) },
  }),
  encode(runs, layout) {
    const type = storage(layout)
    return {
      type,
      length: rowCount(runs),
      validity: rowValidity(runs),
      children: [elementArray(runs, layout.dtype, type.listSize)],
    }
  },
}
