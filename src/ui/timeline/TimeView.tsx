import { type ReactNode, useEffect, useState } from 'react'
import { useStore } from 'zustand'
import type { Recording } from '../../jobs/timeline/recording.ts'
import { createPlayer } from '../../state/dataset/player.ts'
import { useDataset, useSelection } from '../../state/hooks/dataset.ts'
import { Notice } from '../common/Notice.tsx'
import { ReadFailure } from '../common/ReadFailure.tsx'
import { Cameras, type RowPlayer } from './Cameras.tsx'
import { EpisodePicker } from './EpisodePicker.tsx'
import { LeftOut } from './LeftOut.tsx'
import { Plots } from './Plots.tsx'
import styles from './TimeView.module.css'
import { Transport } from './Transport.tsx'
import { type Clip, useClip } from './use-clip.ts'
import { useTracks } from './use-tracks.ts'

/** The rows of an episode as frames: its cameras side by side, and its vectors along the rows. */
export function TimeView(): ReactNode {
  const { timeline, selection } = useDataset()
  const { recording, episodes, error } = useStore(timeline)
  const index = useSelection(() => timeline.episodeIndex())
  const [player] = useState<RowPlayer>(() => createPlayer(selection))
  useEffect(() => player.pause, [player])
  const clip = useClip(episodes?.[index])
  return (
    <div className={styles.time}>
      {error && (
        <div className={styles.leftOut}>
          <Notice tone="error">{error}</Notice>
        </div>
      )}
      {recording && clip ? <AllTracks player={player} recording={recording} clip={clip} /> : <Reading />}
      <div className={styles.bar}>
        <EpisodePicker index={index} />
        {recording && clip && <Transport player={player} rate={recording.rate} clip={clip} />}
      </div>
    </div>
  )
}

function Reading({ error }: { error?: string | null }): ReactNode {
  return <div className={styles.message}>{error ? <ReadFailure>{error}</ReadFailure> : 'Reading…'}</div>
}

function AllTracks({ player, recording, clip }: { player: RowPlayer; recording: Recording; clip: Clip }): ReactNode {
  const { tracks, error } = useTracks(recording, clip.rows[0])
  if (!tracks) return <Reading error={error} />
  return (
    <div className={styles.tracks}>
      <LeftOut videos={recording.videos} tracks={tracks} clip={clip} />
      <Cameras player={player} rows={clip.rows} cameras={tracks.cameras} />
      <Plots
        player={player}
        clip={clip}
        plots={tracks.plots}
        fps={recording.rate?.fps}
        hasCameras={tracks.cameras.length > 0}
      />
    </div>
  )
}
