import type { ReactNode } from 'react'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Member } from '../../dataset/collection.ts'
import { shardOf } from '../../dataset/shard-of.ts'
import { AUTO } from '../../state/address/address.ts'
import { isPart, wholeMember } from '../../state/app/source.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Select } from '../common/Select.tsx'
import styles from './Header.module.css'

function memberText({ name, split, size, error }: Member, siblings: Member[]): string {
  const isUnique = siblings.filter((other) => other.split === split).length === 1
  const extent = size && (size.rows === null ? formatBytes(size.bytes!) : plural(size.rows, 'row'))
  return [(isUnique && split) || name, error ? 'cannot be read' : extent].filter(Boolean).join(' · ')
}

/** Chooses among the collection's configs, splits and files. Each comes back as it was left. */
export function Switcher(): ReactNode {
  const { openSource } = useApp().opening
  const { source } = useDataset()
  const { members } = source.collection
  const whole = wholeMember(source)
  const open = (member: Member): void =>
    void openSource({ ...source, member, options: source.options.raw ? AUTO : source.options })

  const { shards } = whole
  const inFolder = (name: string): string => name.slice(source.collection.name.length).replace(/^\//, '')
  const configs = [...Map.groupBy(members, ({ config }) => config)]
  const splits = configs.find(([config]) => config === whole.config)![1]
  const chooseConfig = (at: number): void => {
    const others = configs[at][1]
    open(others.find(({ split }) => split === whole.split) ?? others.find(({ error }) => !error) ?? others[0])
  }

  return (
    <div className={styles.switcher}>
      {configs.length > 1 && (
        <Select
          label="Config"
          options={configs.map(([config], at) => [at, config ?? 'Other files'] as const)}
          value={configs.findIndex(([config]) => config === whole.config)}
          onChange={chooseConfig}
        />
      )}
      {splits.length > 1 && (
        <Select
          label={splits.some(isPart) ? 'Split' : 'Data set'}
          options={splits.map((member) => [member.name, memberText(member, splits)] as const)}
          value={whole.name}
          onChange={(name) => open(splits.find((member) => member.name === name)!)}
        />
      )}
      {shards.length > 1 && !whole.pictures && (
        <Select<number | ''>
          label="Shard"
          title="Open just one of the files"
          options={[
            ['', `All ${plural(shards.length, 'file')}`],
            ...shards.map(({ name }, at) => [at, inFolder(name)] as const),
          ]}
          value={source.member.shards.length > 1 ? '' : shards.indexOf(source.member.shards[0])}
          onChange={(at) => open(at === '' ? whole : shardOf(whole, at))}
        />
      )}
    </div>
  )
}
