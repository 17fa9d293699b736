import type { ReactNode } from 'react'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Member } from '../../dataset/collection.ts'
import { shardOf } from '../../dataset/shard-of.ts'
import { AUTO } from '../../state/address/address.ts'
import { isPart, wholeMember } from '../../state/app/source.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import styles from './Header.module.css'

function sizeText({ rows, bytes }: NonNullable<Member['size']>): string {
  return rows === null ? formatBytes(bytes!) : plural(rows, 'row')
}

/** Chooses among the collection's configs, splits and files. Each comes back as it was left. */
export function Switcher(): ReactNode {
  const { openSource } = useApp().opening
  const { source } = useDataset()
  const { members } = source.collection
  const whole = wholeMember(source)
  const open = (member: Member): void =>
    void openSource({ ...source, member, options: source.options.raw ? AUTO : source.options })

  const option = (member: Member, _index: number, siblings: Member[]): ReactNode => {
    const isUnique = siblings.filter(({ split }) => split === member.split).length === 1
    const size = member.error ? 'cannot be read' : member.size && sizeText(member.size)
    return (
      <option key={member.name} value={member.name}>
        {[(isUnique && member.split) || member.name, size].filter(Boolean).join(' · ')}
      </option>
    )
  }
  const configs = [...Map.groupBy(members, ({ config }) => config)]
  const splits = configs.find(([config]) => config === whole.config)![1]
  const chooseConfig = (config: string): void => {
    const others = configs[Number(config)][1]
    open(others.find(({ split }) => split === whole.split) ?? others.find(({ error }) => !error) ?? others[0])
  }

  return (
    <div className={styles.switcher}>
      {configs.length > 1 && (
        <select
          aria-label="Config"
          title="Config"
          value={configs.findIndex(([config]) => config === whole.config)}
          onChange={({ target }) => chooseConfig(target.value)}
        >
          {configs.map(([config], index) => (
            <option key={index} value={index}>
              {config ?? 'Other files'}
            </option>
          ))}
        </select>
      )}
      {splits.length > 1 && (
        <select
          aria-label={splits.some(isPart) ? 'Split' : 'Data set'}
          value={whole.name}
          onChange={({ target }) => open(splits[target.selectedIndex])}
        >
          {splits.map(option)}
        </select>
      )}
      {whole.shards.length > 1 && !whole.pictures && (
        <select
          aria-label="Shard"
          title="Open just one of the files"
          value={source.member.shards.length > 1 ? '' : source.member.name}
          onChange={({ target: { selectedIndex } }) =>
            open(selectedIndex === 0 ? whole : shardOf(whole, selectedIndex - 1))
          }
        >
          <option value="">All {plural(whole.shards.length, 'file')}</option>
          {whole.shards.map(({ name }) => (
            <option key={name} value={name}>
              {name.slice(source.collection.name.length).replace(/^\//, '')}
            </option>
          ))}
        </select>
      )}
    </div>
  )
}
