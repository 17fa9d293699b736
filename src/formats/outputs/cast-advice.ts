import { advice } from '../../core/errors.ts'
import type { DType } from '../../core/tensor/dtype.ts'

/** The next step where a result has a dtype that cannot be written. */
export function castAdvice(dtype?: DType): string {
  return dtype
    ? advice(`add --cast ${dtype}`, `cast the values to ${dtype} under Crop and type`)
    : advice('add --cast', 'cast the values under Crop and type')
}
