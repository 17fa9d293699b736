import { UserError } from '../../core/errors.ts'
import { partsText } from '../../core/recipe/flags.ts'
import { partsOfRanges, type Range, type RowRanges, unionOf } from '../../core/recipe/ranges.ts'

/** "3,7,90:151". */
export const rangesText = (ranges: RowRanges): string => partsText(partsOfRanges(ranges))

export function parseRanges(texts: string[]): RowRanges {
  const rangeOf = (part: string): Range => {
    if (!/^\s*\d{1,10}(:\d{1,10})?\s*$/.test(part)) throw new UserError(`"${part}" is not a row or a range of rows`)
    const [start, end = start + 1] = part.split(':').map(Number)
    return [start, end]
  }
  return unionOf(texts.flatMap((text) => text.split(',')).map(rangeOf))
}
