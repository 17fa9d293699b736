import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import { messageOf } from '../../core/errors.ts'
import { numbersText, parseNormalize, parseNumbers } from '../../core/recipe/numbers.ts'
import {
  CLIP,
  denormalising,
  IMAGENET,
  type MeanAndDeviation,
  normalising,
  TO_UNIT,
} from '../../core/recipe/scalings.ts'
import { scaleFurther } from '../../core/recipe/value-edits.ts'
import { columnEditsOf } from '../../state/dataset/edited.ts'
import type { ChosenNormalisation } from '../../state/dataset/editor.ts'
import { reportIn } from '../../state/dataset/findings.ts'
import { useDataset, useScan } from '../../state/hooks/dataset.ts'
import { Field } from '../common/Field.tsx'
import { Notice } from '../common/Notice.tsx'
import { Select } from '../common/Select.tsx'
import styles from './editor.module.css'
import type { Editor } from './editor.ts'

const KINDS = { imagenet: 'ImageNet’s', clip: 'CLIP’s', own: 'Measure this data set’s', typed: 'As typed' }
const KNOWN = { imagenet: IMAGENET, clip: CLIP }
const LABELS = { mean: 'Mean', deviation: 'Deviation' }

/** Applies `(value - mean) / deviation`, or undoes it. */
export function Normalise({ column, editor: { plan, apply } }: { column: string; editor: Editor }): ReactNode {
  const { source, edits, normalisation, call, runTask } = useDataset()
  const { kind, ...numbers } = useStore(normalisation)
  const found = useScan(
    (state) => reportIn(state, source.member.name, column)?.findings.find((one) => one.normalisation)?.normalisation,
  )
  const [error, setError] = useState<string | null>(null)
  const [isMeasuring, setMeasuring] = useState(false)
  // The well-known numbers, and most that are typed, are for values from 0 to 1.
  const dividesFirst = plan?.output.dtype === 'uint8' && kind !== 'own' && Math.max(...numbers.mean) <= 1

  function setChosen(after: ChosenNormalisation): void {
    const before = normalisation.getState()
    normalisation.setState(after)
    edits.record({ undo: () => normalisation.setState(before), redo: () => normalisation.setState(after) })
  }

  async function choose(next: ChosenNormalisation['kind']): Promise<void> {
    setError(null)
    if (next !== 'own') return setChosen({ ...{ ...KNOWN, typed: numbers, found: found ?? numbers }[next], kind: next })
    const request = { member: source.member, column, edits: columnEditsOf(edits.getState()) }
    setMeasuring(true)
    const measured = await runTask(`Measuring ${column}`, (context) => call('meanAndDeviation', request, context))
    setMeasuring(false)
    if (measured) setChosen({ ...measured, kind: next })
  }

  function type(key: keyof MeanAndDeviation, text: string): void {
    try {
      const typed = parseNormalize(text) ?? { ...numbers, [key]: parseNumbers(text) }
      if (typed.deviation !== numbers.deviation && typed.deviation.includes(0))
        return setError('A deviation cannot be 0')
      setChosen({ ...typed, kind: 'typed' })
      setError(null)
    } catch (refusal) {
      setError(messageOf(refusal))
    }
  }

  return (
    <>
      <div className={`${styles.fields} ${styles.values}`}>
        <label>
          <span>Normalisation</span>
          <Select
            label="Normalisation"
            options={found || kind === 'found' ? { ...KINDS, found: 'The one that the check found' } : KINDS}
            value={isMeasuring ? 'own' : kind}
            disabled={isMeasuring}
            onChange={(next) => void choose(next)}
          />
        </label>
        {(['mean', 'deviation'] as const).map((key) => (
          <label key={key}>
            <span>{LABELS[key]}</span>
            <Field
              label={`${LABELS[key]} of the normalisation`}
              value={numbersText(numbers[key])}
              onCommit={(text) => type(key, text)}
            />
          </label>
        ))}
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <div className={styles.pair}>
        <button
          title={`${dividesFirst ? 'Divide by 255, subtract' : 'Subtract'} the mean, and divide by the deviation`}
          disabled={isMeasuring}
          onClick={() => apply((start) => scaleFurther(start, dividesFirst ? TO_UNIT : {}, normalising(numbers)))}
        >
          Normalise
        </button>
        <button
          title="Multiply by the deviation, and add the mean"
          disabled={isMeasuring}
          onClick={() => apply((start) => scaleFurther(start, denormalising(numbers)))}
        >
          Undo normalising
        </button>
      </div>
    </>
  )
}
