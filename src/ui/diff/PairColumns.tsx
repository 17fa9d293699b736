import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { DatasetDiff } from '../../core/diff/result.ts'
import { useDataset, useDiff } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { Select } from '../common/Select.tsx'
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
  const [a, setA] = useState(ours[0])
  const [b, setB] = useState(theirs[0])
  if (ours.length === 0 || theirs.length === 0) return null
  return (
    <div className="row">
      <Select label={`${kind} of A`} className={styles.file} options={ours} value={a} onChange={setA} /> is
      <Select label={`${kind} of B`} className={styles.file} options={theirs} value={b} onChange={setB} />
      <button title="Compare these two with each other" onClick={() => onPair(`${a}=${b}`)}>
        Pair
      </button>
    </div>
  )
}
