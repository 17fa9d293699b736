import { identity } from '../../core/tensor/permutation.ts'
import { castAdvice } from './advice.ts'
import { list } from './list.ts'
import type { Output } from './output.ts'

/** `Array2D` to `Array5D` are nested lists with their shape beside them. */
export const huggingface: Output = {
  ...list,
  fixes: (rank) => identity(rank).slice(1),
  refusal({ shape, dtype }) {
    if (shape.length < 2 || shape.length > 5) return `Hugging Face arrays have 2 to 5 dimensions, not ${shape.length}`
    return dtype === 'bfloat16' ? `Hugging Face arrays cannot be bfloat16; ${castAdvice('float32')}` : null
  },
  extension: ({ shape, dtype }) => ({
    name: `datasets.features.features.Array${shape.length}DExtensionType`,
    metadata: [shape, dtype],
  }),
}
