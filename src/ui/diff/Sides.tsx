import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { parseTolerance, toleranceOf } from '../../core/diff/tolerance.ts'
import { messageOf } from '../../core/errors.ts'
import type { Other } from '../../state/dataset/diff-view.ts'
import { useDataset, useDiff } from '../../state/hooks/dataset.ts'
import { Field } from '../common/Field.tsx'
import { IconButton } from '../common/IconButton.tsx'
import { Notice } from '../common/Notice.tsx'
import { Select } from '../common/Select.tsx'
import { ChooseOther } from './ChooseOther.tsx'
import styles from './diff.module.css'

function nameOf(other: Other): string {
  if (other.from === 'edits') return 'The same, with your edits'
  return other.from === 'link' ? other.link[1] : other.from === 'files' ? other.name : other.member
}

/** What is compared with what, and how. */
export function Sides(): ReactNode {
  const { diff, info, fields } = useDataset()
  const { other, members, nameOfB, key, atol, rtol, result, error } = useDiff()
  const [isChoosing, setChoosing] = useState(false)
  const [refusal, setRefusal] = useState<string | null>(null)
  if (!other) return null
  const keys = fields.filter(({ comparable }) => comparable)
  const usual = toleranceOf({})

  const toleranceField = (name: 'atol' | 'rtol', value: number | undefined, title: string): ReactNode => (
    <label className="row" title={title}>
      {name}
      <Field
        label={name}
        value={value?.toExponential() ?? ''}
        placeholder={usual[name].toExponential()}
        onRestore={() => setRefusal(null)}
        onCommit={(text) => {
          setRefusal(null)
          try {
            diff.change({ [name]: text.trim() === '' ? undefined : parseTolerance(text) })
          } catch (failure) {
            setRefusal(messageOf(failure))
          }
        }}
      />
    </label>
  )

  return (
    <div className={styles.sides}>
      <div className="row">
        <b className={styles.letter}>A</b>
        <span className={styles.file} title={info.name}>
          {info.name}
        </span>
        <IconButton
          Icon={X}
          label="Close the comparison"
          title="Close the comparison (Esc)"
          onClick={() => diff.change({ isOpen: false })}
        />
      </div>
      <div className="row">
        <b className={styles.letter}>B</b>
        {members.length > 1 && other.from !== 'edits' ? (
          <Select
            label="Data set of B"
            className={styles.file}
            options={members.map(({ name }) => name)}
            value={nameOfB}
            placeholder="Choose…"
            onChange={(member) => diff.change({ other: { ...other, member } })}
          />
        ) : (
          <span className={styles.file} title={nameOf(other)}>
            {nameOfB ?? nameOf(other)}
          </span>
        )}
        <button onClick={() => setChoosing(true)}>Change…</button>
      </div>
      <div className={styles.options}>
        {(keys.length > 0 || key !== undefined) && (
          <Select
            label="Pair rows"
            options={[[-1, 'Rows by place'], ...keys.map(({ name }, at) => [at, `Rows by ${name}`] as const)]}
            value={keys.findIndex(({ name }) => name === key)}
            onChange={(at) => diff.change({ key: keys[at]?.name })}
          />
        )}
        {toleranceField('atol', atol, 'The absolute tolerance for floats')}
        {toleranceField('rtol', rtol, 'The relative tolerance for floats')}
      </div>
      {refusal && <Notice tone="error">{refusal}</Notice>}
      {error && (
        <Notice tone="error">
          <p>{error}</p>
          <div className="row">
            <button onClick={() => setChoosing(true)}>Choose B</button>
            <button onClick={key === undefined ? diff.retry : () => diff.change({ key: undefined })}>
              {key === undefined ? 'Try again' : 'Pair rows by place'}
            </button>
          </div>
        </Notice>
      )}
      {!result && !error && <p className="muted">Comparing every row…</p>}
      {isChoosing && <ChooseOther onClose={() => setChoosing(false)} />}
    </div>
  )
}
