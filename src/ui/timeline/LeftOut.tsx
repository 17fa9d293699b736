import type { ReactNode } from 'react'
import { formatCount, formatList } from '../../core/text/format.ts'
import { Notice } from '../common/Notice.tsx'
import styles from './TimeView.module.css'
import type { Clip } from './use-clip.ts'
import type { Tracks } from './use-tracks.ts'

const LISTED = 4

/** Says what the data set has that is neither played nor plotted. */
export function LeftOut({ videos, tracks, clip }: { videos: string[]; tracks: Tracks; clip: Clip }): ReactNode {
  const { media, unshown } = tracks
  const { rows, episodeRows } = clip
  const sentences = [
    videos.length > 0 &&
      `The frames of ${formatList(videos, LISTED)} are in video files, which Stridescope does not decode.`,
    ...media.map(
      ({ column, kind, format }) =>
        `The cells of ${column} hold ${kind} as ${format} files, which Stridescope does not decode.`,
    ),
    unshown.length > 0 && `Neither played nor plotted: ${formatList(unshown, LISTED)}.`,
    rows.length < episodeRows &&
      `These are ${formatCount(rows.length)} of ${formatCount(episodeRows)} rows, up to row ${formatCount(rows.at(-1)!)}. Go to another row for its part.`,
  ].filter(Boolean)
  return (
    sentences.length > 0 && (
      <div className={styles.leftOut}>
        <Notice tone="info">{sentences.join(' ')}</Notice>
      </div>
    )
  )
}
