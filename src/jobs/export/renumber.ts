import { UserError } from '../../core/errors.ts'
import { bytesOf, DTYPES, elementsOf } from '../../core/tensor/dtype.ts'
import { castBytes } from '../../core/tensor/cast.ts'
import { countBefore } from '../../dataset/selection.ts'
import type { ArrayData } from '../../formats/arrow/array.ts'
import { dtypeOf } from '../../formats/arrow/types.ts'

/** The numbers that a counter no longer has: where each run of them starts, and how many are gone by its end. */
export type Gaps = [start: number, total: number][]

export function gapsOf(gone: number[]): Gaps {
  const gaps: Gaps = []
  const sorted = Float64Array.from(gone).sort()
  for (const [index, number] of sorted.entries()) {
    if (number === sorted[index - 1] + 1) gaps.at(-1)![1]++
    else gaps.push([number, index + 1])
  }
  return gaps
}

/** What a number becomes once the gaps are closed: itself, less the numbers below it that are gone. */
export function renumbered(number: number, gaps: Gaps): number {
  const last = countBefore({ count: gaps.length, at: (index) => gaps[index][0] }, number) - 1
  if (last < 0) return number
  const [start, total] = gaps[last]
  return number - Math.min(total, (gaps[last - 1]?.[1] ?? 0) + number - start)
}

/** An array of integers with each put through `change`. */
export function mapIntegers(array: ArrayData, name: string, change: (value: number, row: number) => number): ArrayData {
  const dtype = dtypeOf(array.type)
  if (!dtype || !['int', 'uint'].includes(DTYPES[dtype].kind))
    throw new UserError(`Column "${name}" does not hold integers, so the rows that stay cannot be numbered anew`)
  const values = Float64Array.from(elementsOf('float64', castBytes(array.values!, dtype, 'float64', null)), change)
  return { ...array, values: castBytes(bytesOf(values), 'float64', dtype, null) }
}
