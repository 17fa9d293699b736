import { describeMemoryFormat } from '../../core/memory/format-text.ts'
import { asPermutation, verdictsOf } from '../../core/memory/format.ts'
import { typedLayout } from '../../core/memory/printed-layout.ts'
import { formatTuple } from '../../core/text/format.ts'
import { print, printJson } from '../terminal.ts'

interface Options {
  shape: number[]
  strides?: number[]
  itemsize?: number
  json?: boolean
}

export function layout({ shape, strides, itemsize = 1, json }: Options): void {
  const tensor = typedLayout(shape, strides ?? null, itemsize)
  if (json) return printJson({ ...tensor, ...verdictsOf(tensor), storedAs: asPermutation(tensor) })

  const { verdicts, storage, notes } = describeMemoryFormat(tensor)
  print(`Shape ${formatTuple(tensor.shape)}, strides ${formatTuple(tensor.strides)} in elements\n`)
  for (const { label, holds, meaning } of verdicts) print(`${label}: ${holds ? 'yes' : 'no'}\n  ${meaning}`)
  print(['', storage, ...notes].join('\n'))
}
