import { CircleAlert } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { useStore } from 'zustand'
import { movesDims } from '../../core/tensor/permutation.ts'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import type { BadColumn, ColumnInfo } from '../../formats/encodings/column.ts'
import { useDataset, useInfo, useSelection } from '../../state/hooks/dataset.ts'
import { reveal } from '../common/reveal.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { Section } from '../common/Section.tsx'
import { FindingBadge } from '../findings/FindingBadge.tsx'
import styles from './ColumnList.module.css'
import { encodingLabel } from './encoding-label.ts'

const SEARCH_FROM = 8
const PAGE = 100

export function ColumnList(): ReactNode {
  const { select } = useDataset().selection
  const { columns, badColumns } = useInfo()
  const selected = useSelection((state) => state.column)
  const videos = useStore(useDataset().timeline, ({ recording }) => recording?.videos)
  const [query, setQuery] = useState('')
  const [limit, setLimit] = useState(PAGE)

  const [good, bad] = useMemo(() => {
    const words = query.toLowerCase().split(/\s+/)
    const found = ({ name }: { name: string }): boolean => words.every((word) => name.toLowerCase().includes(word))
    return [columns.filter(found), badColumns.filter(found)]
  }, [columns, badColumns, query])

  const at = good.findIndex(({ name }) => name === selected)
  const shown = good.filter((_, index) => index < limit || Math.abs(index - at) < PAGE / 2)
  const hidden = good.length - shown.length + Math.max(bad.length - limit, 0)

  useShortcut({ keys: ['n', 'p'], label: 'Next or previous column', group: 'Rows and columns' }, (key) => {
    const next = good.at((at + (key === 'n' ? 1 : -1)) % good.length)
    if (next) select({ column: next.name })
  })

  return (
    <Section title="Tensor columns" actions={<span className="muted">{formatCount(columns.length)}</span>}>
      {columns.length + badColumns.length >= SEARCH_FROM && (
        <input
          type="search"
          aria-label="Find a column"
          placeholder="Find a column"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      )}
      <ul className={styles.list} tabIndex={at < 0 ? 0 : undefined}>
        {shown.map((column) => (
          <Column key={column.name} column={column} selected={column.name === selected} />
        ))}
        {bad.slice(0, limit).map((column, index) => (
          <Unreadable key={index} column={column} />
        ))}
        {videos?.map((name) => (
          <li key={name} className={styles.video}>
            <span className={styles.title}>
              <b>{name}</b>
            </span>
            <small>Its frames are in video files, which are not decoded</small>
          </li>
        ))}
        {hidden > 0 && (
          <li>
            <button className="quiet" onClick={() => setLimit(limit * 4)}>
              Show more ({plural(hidden, 'column')} left)
            </button>
          </li>
        )}
        {good.length + bad.length === 0 && <li className={styles.none}>{query ? 'No column matches' : 'None'}</li>}
      </ul>
    </Section>
  )
}

function Column({ column, selected }: { column: ColumnInfo; selected: boolean }): ReactNode {
  const { select } = useDataset().selection
  const { name, dtype, encoding, permutation } = column
  return (
    <li ref={selected ? reveal : null}>
      <button className={styles.column} aria-current={selected} onClick={() => select({ column: name })}>
        <span className={styles.title}>
          <b>{name}</b> <FindingBadge column={name} /> <span className="mono muted">{dtype}</span>
        </span>{' '}
        <span className="mono">{shapeText(column)}</span>{' '}
        <small className="muted" title={encoding}>
          {encodingLabel(encoding)}
          {movesDims(permutation) && `, permuted ${permutation.join(',')}`}
        </small>
      </button>
    </li>
  )
}

function shapeText({ shape, uniformShape, dimNames }: ColumnInfo): string {
  const sizes = shape ?? uniformShape ?? dimNames?.map(() => null)
  const saysSomething = dimNames || sizes?.some((size) => size !== null) || sizes?.length === 0
  return sizes && saysSomething ? formatShape(sizes, dimNames) : 'shape by row'
}

function Unreadable({ column }: { column: BadColumn }): ReactNode {
  return (
    <li className={styles.unreadable}>
      <span className={styles.title}>
        <b>{column.name}</b>
        <CircleAlert />
      </span>
      <small>{column.error}</small>
    </li>
  )
}
