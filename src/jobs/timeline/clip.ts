import { countRows, intersect, rangesWithin, type RowRanges } from '../../core/recipe/ranges.ts'

/** A longer episode is plotted and played in parts. At 30 rows a second, this is eleven minutes. */
export const CLIP_ROWS = 20_000

/** The place among an episode's rows at which the part that holds `row` starts. */
export function clipStart(episode: RowRanges, row: number): number {
  return Math.floor(countRows(intersect(episode, [0, row])) / CLIP_ROWS) * CLIP_ROWS
}

export function clipFrom(episode: RowRanges, place: number): RowRanges {
  const clip: RowRanges = []
  let passed = 0
  for (const [start, end] of rangesWithin(episode)) {
    const from = start + Math.max(0, place - passed)
    const to = Math.min(end, start + place + CLIP_ROWS - passed)
    if (from < to) clip.push(from, to)
    passed += end - start
  }
  return clip
}
