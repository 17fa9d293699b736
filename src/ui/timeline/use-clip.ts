import { useMemo } from 'react'
import { countRows, listRows, type RowRanges } from '../../core/recipe/ranges.ts'
import { clipFrom, clipStart } from '../../jobs/timeline/clip.ts'
import type { Episode } from '../../jobs/timeline/episodes.ts'
import { useSelection } from '../../state/hooks/dataset.ts'

/** The rows that are plotted and played: an episode, or the part of a long one that holds the selected row. */
export interface Clip {
  ranges: RowRanges
  rows: Uint32Array
  /** The place of its first row in the episode. */
  start: number
  episodeRows: number
}

export function useClip(episode: Episode | undefined): Clip | undefined {
  const start = useSelection(({ row }) => (episode ? clipStart(episode.ranges, row) : 0))
  return useMemo(() => {
    if (!episode) return undefined
    const ranges = clipFrom(episode.ranges, start)
    return { ranges, rows: listRows(ranges), start, episodeRows: countRows(episode.ranges) }
  }, [episode, start])
}
