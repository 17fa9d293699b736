import { SkipBack, SkipForward } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { countRows } from '../../core/recipe/ranges.ts'
import { plural } from '../../core/text/format.ts'
import type { Episode } from '../../jobs/timeline/episodes.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Field } from '../common/Field.tsx'
import { IconButton } from '../common/IconButton.tsx'
import { Select } from '../common/Select.tsx'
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
      <Select
        label="Episodes by"
        title="The column that tells episodes apart"
        options={[['', 'All rows'], ...timeline.choices.map(({ name }) => name)]}
        value={timeline.field()?.name}
        onChange={timeline.setField}
      />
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
        <Select
          label="Episode"
          options={episodes.map(
            ({ label, ranges }, at) => [at, `${label} · ${plural(countRows(ranges), 'row')}`] as const,
          )}
          value={index}
          onChange={showEpisode}
        />
      )}
      {step(1, 'Next episode', '.')}
    </>
  )
}
