import { UserError } from '../errors.ts'
import { formatCount, plural } from '../text/format.ts'
import { sliceBounds } from './plan.ts'
import type { Parts } from './recipe.ts'

/** A set of rows, as the start and end of each run of them, one after another: ascending, with a gap between runs. */
export type RowRanges = number[]

export type Range = [start: number, end: number]

/** `start` is not before that of the last range. */
export function appendRange(ranges: RowRanges, start: number, end: number): void {
  if (start >= end) return
  if (ranges.length > 0 && start <= ranges.at(-1)!) ranges[ranges.length - 1] = Math.max(end, ranges.at(-1)!)
  else ranges.push(start, end)
}

export function unionOf(all: Range[]): RowRanges {
  const ranges: RowRanges = []
  for (const [start, end] of all.toSorted((a, b) => a[0] - b[0])) appendRange(ranges, start, end)
  return ranges
}

export function rangesOfParts(parts: Parts, rows: number): RowRanges {
  return unionOf(
    parts.flatMap((part): Range[] => {
      if (typeof part === 'number') {
        if (part < -rows || part >= rows)
          throw new UserError(`A rule names row ${formatCount(part)}, but there are only ${plural(rows, 'row')}`)
        return [[(part + rows) % rows, ((part + rows) % rows) + 1]]
      }
      const [start, step, count] = sliceBounds(part, rows)
      if (step === 1) return [[start, start + count]]
      return Array.from({ length: count }, (_, index) => [start + index * step, start + index * step + 1])
    }),
  )
}

/** The parts of the ranges that lie from `start` up to `end`. */
export function rangesWithin(ranges: RowRanges, start = 0, end = Infinity): Range[] {
  let low = 0
  let high = ranges.length / 2
  while (low < high) {
    const middle = (low + high) >>> 1
    if (ranges[2 * middle + 1] <= start) low = middle + 1
    else high = middle
  }
  const found: Range[] = []
  for (let at = 2 * low; start < end && ranges[at] < end; at += 2)
    found.push([Math.max(start, ranges[at]), Math.min(end, ranges[at + 1])])
  return found
}

export function intersect(a: RowRanges, b: RowRanges): RowRanges {
  const both: RowRanges = []
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    appendRange(both, Math.max(a[i], b[j]), Math.min(a[i + 1], b[j + 1]))
    if (a[i + 1] < b[j + 1]) i += 2
    else j += 2
  }
  return both
}

export function countRows(ranges: RowRanges): number {
  return ranges.reduce((count, bound, index) => (index % 2 === 0 ? count - bound : count + bound), 0)
}

export function listRows(ranges: RowRanges): Uint32Array {
  const rows = new Uint32Array(countRows(ranges))
  let index = 0
  for (const [start, end] of rangesWithin(ranges)) for (let row = start; row < end; row++) rows[index++] = row
  return rows
}

export function rangesOfRows(rows: Iterable<number>): RowRanges {
  const ranges: RowRanges = []
  for (const row of Float64Array.from(rows).sort()) appendRange(ranges, row, row + 1)
  return ranges
}

/** As they are typed: three or more neighbours are one slice. */
export function partsOfRanges(ranges: RowRanges): Parts {
  return rangesWithin(ranges).flatMap(([start, end]): Parts => {
    if (end - start > 2) return [[start, end, null]]
    return end - start === 2 ? [start, start + 1] : [start]
  })
}

export function hasRow(ranges: RowRanges, row: number): boolean {
  return rangesWithin(ranges, row, row + 1).length > 0
}

export function unite(a: RowRanges, b: RowRanges): RowRanges {
  return unionOf([...rangesWithin(a), ...rangesWithin(b)])
}

export function subtract(a: RowRanges, b: RowRanges): RowRanges {
  return intersect(a, [-Infinity, ...b, Infinity])
}
