import { type ReactNode } from 'react'
import { numbersText, parseNumbers } from '../../core/recipe/numbers.ts'
import { TO_BYTES, TO_UNIT } from '../../core/recipe/scalings.ts'
import { scaleFurther } from '../../core/recipe/value-edits.ts'
import { shortNumber } from '../../core/render/exact.ts'
import { useLook, useShown } from '../../state/hooks/dataset.ts'
import { useStatistics } from '../../state/hooks/use-statistics.ts'
import { Checkbox } from '../common/Checkbox.tsx'
import styles from './editor.module.css'
import type { Editor } from './editor.ts'
import { Normalise } from './Normalise.tsx'
import { TextField } from './TextField.tsx'

const FIELDS = [
  { key: 'scale', label: 'Multiply by', idle: 1, placeholder: '1, or as 1/255' },
  { key: 'shift', label: 'Then add', idle: 0, placeholder: '0, or one for each channel' },
] as const

/** The part of a recipe that changes values. */
export function ValueEdits({ column, editor }: { column: string; editor: Editor }): ReactNode {
  const { form, apply } = editor
  return (
    <>
      <div className={styles.pair}>
        <button title="Divide by 255" onClick={() => apply((start) => scaleFurther(start, TO_UNIT))}>
          0–255 to 0–1
        </button>
        <button
          title="Multiply by 255, round, and cast to uint8"
          onClick={() => apply((start) => scaleFurther(start, TO_BYTES))}
        >
          0–1 to 0–255
        </button>
      </div>
      <div className={`${styles.fields} ${styles.values}`}>
        {FIELDS.map(({ key, label, idle, placeholder }) => (
          <label key={key}>
            <span>{label}</span>
            <TextField
              editor={editor}
              label={label}
              placeholder={placeholder}
              value={form[key] ? numbersText(form[key]) : ''}
              edit={(start, text) => {
                const numbers = text.trim() ? parseNumbers(text) : []
                return { ...start, [key]: numbers.every((number) => number === idle) ? undefined : numbers }
              }}
            />
          </label>
        ))}
        <Checkbox
          className="row"
          title="To the nearest whole number, and halves to the even one, as numpy does"
          checked={Boolean(form.round)}
          onChange={(checked) => apply((start) => ({ ...start, round: checked || undefined }))}
        >
          Round
        </Checkbox>
        <Outcome column={column} />
      </div>
      <Normalise column={column} editor={editor} />
    </>
  )
}

/** The picture finds a range of its own, so only numbers show what a scale has done. */
function Outcome({ column }: { column: string }): ReactNode {
  const shown = useShown((state) => state.shown)
  const summary = useStatistics(shown, useLook(column)).statistics?.summary
  return (
    <p className="muted">
      {shown && summary && summary.min <= summary.max && (
        <>
          This row: {shown.plan.output.dtype}, {shortNumber(summary.min)} to {shortNumber(summary.max)}
        </>
      )}
    </p>
  )
}
