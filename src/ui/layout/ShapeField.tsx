import { type ReactNode, useState } from 'react'
import type { StrideUnit } from '../../core/memory/printed-layout.ts'
import { type Form, sourceOf } from '../../core/recipe/form.ts'
import { needsUnit, readShape } from '../../core/recipe/printed-shape.ts'
import { itemSize } from '../../core/tensor/dtype.ts'
import { Field } from '../common/Field.tsx'
import { Notice } from '../common/Notice.tsx'
import styles from './editor.module.css'
import type { Editor } from './editor.ts'

/** Takes a whole shape at once. It has no preview, since every prefix of the text would rebuild the panel. */
export function ShapeField({ editor: { form, apply, discard } }: { editor: Editor }): ReactNode {
  const [asked, setAsked] = useState<{ text: string; form: Form } | null>(null)
  // Another edit, or another row, ends the question.
  const waiting = asked?.form === form ? asked.text : null

  function commit(text: string, answer?: StrideUnit): void {
    const mustAsk = !answer && needsUnit(form, text)
    setAsked(mustAsk ? { text, form } : null)
    if (!mustAsk) apply((start) => (text.trim() ? readShape(start, text, answer) : start))
  }
  function restore(): void {
    setAsked(null)
    discard()
  }

  return (
    <>
      <Field
        label="Shape, or printed shape and strides"
        placeholder="Type a shape, or paste shape and strides"
        title="H=224,W=224,C=3 or 224,-1,3 or WHC, then Enter. Or paste what print(x.shape, x.stride()) or print(x.shape, x.strides) gave"
        value={waiting ?? ''}
        takesPaste
        onCommit={commit}
        onRestore={restore}
      />
      {waiting !== null && (
        <Notice tone="info">
          What do these strides count? The text does not say, and both fit this row.
          <div className={styles.ways} role="group" aria-label="What the strides count">
            <button onClick={() => commit(waiting, 'elements')}>Elements (PyTorch)</button>
            <button onClick={() => commit(waiting, 'bytes')}>
              Bytes, {itemSize(sourceOf(form).dtype)} an element (numpy)
            </button>
          </div>
        </Notice>
      )}
    </>
  )
}
