import { UserError } from '../../core/errors.ts'
import type { Role } from '../../core/memory/console-text.ts'
import { describeMemoryFormat } from '../../core/memory/format-text.ts'
import { asPermutation, type Strided, verdictsOf } from '../../core/memory/format.ts'
import { possibleItemSizes, type Printed, readPrinted, typedLayout } from '../../core/memory/printed-layout.ts'
import { parseIntegers } from '../../core/recipe/parse.ts'
import { formatTuple } from '../../core/text/format.ts'
import { print, printJson } from '../terminal.ts'

interface Options {
  shape: string
  strides?: string
  itemsize?: number
  json?: boolean
}

function readFlag(text: string, role: Role): Printed {
  try {
    const typed = { shape: null, strides: null, unit: null, itemSize: null }
    return readPrinted(text, role) ?? { ...typed, [role]: parseIntegers(text) }
  } catch (error) {
    throw error instanceof UserError ? new UserError(`--${role}: ${error.message}`) : error
  }
}

function tensorOf({ shape: shapeText, strides: stridesText, itemsize }: Options): Strided {
  const first = readFlag(shapeText, 'shape')
  const second = stridesText === undefined ? null : readFlag(stridesText, 'strides')
  if (!first.shape) throw new UserError('--shape holds strides, but no shape')
  if (second && (first.strides || second.shape)) throw new UserError('Give the shape and the strides once each')
  // By itself, --strides counts elements unless its text says otherwise.
  const printed = second ? { ...second, unit: second.unit ?? 'elements' } : first
  const sizes = itemsize ? [itemsize] : possibleItemSizes(printed)
  if (sizes.length > 1) {
    throw new UserError(
      `The text does not say what the strides count. Add --itemsize 1 for PyTorch's elements, or the bytes of one element for numpy: ${sizes.join(', ')}`,
    )
  }
  return typedLayout(first.shape, printed.strides, sizes[0])
}

export function layout(options: Options): void {
  const tensor = tensorOf(options)
  if (options.json) return printJson({ ...tensor, ...verdictsOf(tensor), storedAs: asPermutation(tensor) })

  const { verdicts, storage, notes } = describeMemoryFormat(tensor)
  print([`Shape ${formatTuple(tensor.shape)}, strides ${formatTuple(tensor.strides)} in elements`, ''])
  for (const { label, holds, meaning } of verdicts) print([`${label}: ${holds ? 'yes' : 'no'}`, `  ${meaning}`])
  print(['', storage, ...notes])
}
