import { advice } from '../../core/errors.ts'
import type { DType } from '../../core/tensor/dtype.ts'
import { OUTPUT_TYPES, type OutputType } from './types.ts'

/** The next step where a result has a dtype that cannot be written. */
export function castAdvice(dtype?: DType): string {
  return dtype
    ? advice(`add --cast ${dtype}`, `cast the values to ${dtype} under Crop and type`)
    : advice('add --cast', 'cast the values under Crop and type')
}

/** The page shows the types' labels, and the terminal takes their names. */
export function chooseType(...types: OutputType[]): string {
  const anyOf = (words: string[]): string => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words)
  return advice(`choose the type ${anyOf(types)}`, `choose ${anyOf(types.map((type) => `"${OUTPUT_TYPES[type]}"`))}`)
}
