import { einopsExpression, numpyExpression } from './numpy.ts'
import { torchExpression } from './torch.ts'

/** By the name that `--emit` takes. */
export const EXPRESSIONS = { numpy: numpyExpression, torch: torchExpression, einops: einopsExpression }

export type Library = keyof typeof EXPRESSIONS
