import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { DatasetDiff } from '../../core/diff/result.ts'
import { useDataset, useDiff } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import styles from './diff.module.css'

/** Pairs columns that have other names in B. */
export function PairColumns({ result }: { result: DatasetDiff }): ReactNode {
  const { diff } = useDataset()
  const renamings = useDiff((state) => state.renamings)
  const { columns, fields, renaming } = result
  const pair = (text: string): void => diff.change({ renamings: [...renamings, text] })
  const tensors = (side: string): string[] =>
    columns.filter(({ verdict }) => verdict === `only-${side}`).map(({ name }) => name)
  const ordinary = (side: string): string[] => fields.filter(({ only }) => only === side).map(({ name }) => name)

  return (
    <>
      {renamings.map((text) => (
        <div key={text} className="row">
          <span className={styles.file} title={text}>
            Paired: <code>{text}</code>
          </span>
          <IconButton
            Icon={X}
            label={`Unpair ${text}`}
            onClick={() => diff.change({ renamings: renamings.filter((other) => other !== text) })}
          />
        </div>
      ))}
      {renaming ? (
        <div className="row">
          <button className="primary" onClick={() => pair(renaming.text)}>
            Pair them
          </button>
        </div>
      ) : (
        <PairChoice kind="Tensor column" ours={tensors('a')} theirs={tensors('b')} onPair={pair} />
      )}
      <PairChoice kind="Column" ours={ordinary('a')} theirs={ordinary('b')} onPair={pair} />
    </>
  )
}

interface ChoiceProps {
  kind: string
  ours: string[]
  theirs: string[]
  onPair: (text: string) => void
}

function PairChoice({ kind, ours, theirs, onPair }: ChoiceProps): ReactNode {
  const [a, setA] = useState(0)
  const [b, setB] = useState(0)
  if (ours.length === 0 || theirs.length === 0) return null
  const select = (side: string, names: string[], value: number, onChange: (index: number) => void): ReactNode => (
    <select
      aria-label={`${kind} of ${side}`}
      className={styles.file}
      value={value}
      onChange={({ target }) => onChange(target.selectedIndex)}
    >
      {names.map((name, index) => (
        <option key={name} value={index}>
          {name}
        </option>
      ))}
    </select>
  )
  return (
    <div className="row">
      {select('A', ours, a, setA)} is {select('B', theirs, b, setB)}
      <button title="Compare these two with each other" onClick={() => onPair(`${ours[a]}=${theirs[b]}`)}>
        Pair
      </button>
    </div>
  )
}
