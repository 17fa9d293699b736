import { SkipBack, SkipForward } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { countRows } from '../../core/recipe/ranges.ts'
import { plural } from '../../core/text/format.ts'
import type { Episode } from '../../jobs/timeline/episodes.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Field } from '../common/Field.tsx'
import { IconButton } from '../common/IconButton.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import styles from './TimeView.module.css'

/** With more, the episode is typed. */
const LISTED_EPISODES = 1000

export function EpisodePicker({ index }: { index: number }): ReactNode {
  const { timeline } = useDataset()
  const { episodes } = useStore(timeline)
  if (timeline.choices.length === 0) return null
  return (
    <div className={styles.group}>
      <select
        aria-label="Episodes by"
        title="The column that tells episodes apart"
        value={timeline.field()?.name ?? ''}
        onChange={({ target }) => timeline.setField(target.value)}
      >
        <option value="">All rows</option>
        {timeline.choices.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {episodes && episodes.length > 1 && <Stepper episodes={episodes} index={index} />}
    </div>
  )
}

function Stepper({ episodes, index }: { episodes: Episode[]; index: number }): ReactNode {
  const { showEpisode, showLabelled } = useDataset().timeline
  useShortcut({ keys: [',', '.'], label: 'Previous or next episode', group: 'Time' }, (key) =>
    showEpisode(index + (key === '.' ? 1 : -1)),
  )
  const step = (by: number, label: string, key: string): ReactNode => (
    <IconButton
      Icon={by < 0 ? SkipBack : SkipForward}
      label={label}
      title={`${label} (${key})`}
      disabled={!episodes[index + by]}
      onClick={() => showEpisode(index + by)}
    />
  )
  return (
    <>
      {step(-1, 'Previous episode', ',')}
      {episodes.length > LISTED_EPISODES ? (
        <Field
          label="Episode"
          title={plural(episodes.length, 'episode')}
          size={8}
          value={episodes[index].label}
          onCommit={showLabelled}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        />
      ) : (
        <select aria-label="Episode" value={index} onChange={({ target }) => showEpisode(Number(target.value))}>
          {episodes.map(({ label, ranges }, at) => (
            <option key={at} value={at}>
              {label} · {plural(countRows(ranges), 'row')}
            </option>
          ))}
        </select>
      )}
      {step(1, 'Next episode', '.')}
    </>
  )
}
