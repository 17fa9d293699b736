import type { ReactNode } from 'react'
import { identity } from '../../core/tensor/permutation.ts'
import { fill } from '../../core/recipe/edit.ts'
import { type Form, recipeOf } from '../../core/recipe/form.ts'
import { followerOf } from '../../core/recipe/presets.ts'
import { tryPlan } from '../../state/dataset/shown.ts'
import { Notice } from '../common/Notice.tsx'
import { dimLabel } from './dim-label.ts'
import styles from './editor.module.css'
import type { Editor } from './editor.ts'

/** Why the layout is impossible, with the ways on. */
export function Problem({ editor }: { editor: Editor }): ReactNode {
  const { form, plan, error, apply, discard, canDiscard } = editor
  if (error === null) return null
  const repair = repairOf(editor)
  return (
    <Notice tone="error">
      {error}.{plan && ' The picture shows the last layout that fitted.'}
      <div className={styles.ways}>
        {repair && (
          <button onClick={() => apply(() => repair.form)}>
            {repair.form.dims[repair.dim].size === form.dims[repair.dim].size
              ? 'Leave out the elements at the end'
              : `Set ${dimLabel(form, repair.dim)} to ${repair.form.dims[repair.dim].size}`}
          </button>
        )}
        {canDiscard && <button onClick={discard}>Discard the edit</button>}
      </div>
    </Notice>
  )
}

/** A size that the user has not just typed, changed so that the layout fits. */
function repairOf({ form, plan }: Editor): { dim: number; form: Form } | null {
  const fits = (candidate: Form): boolean => tryPlan(form.layout, recipeOf(candidate)).plan !== null
  if (fits(form)) return null
  const typed = identity(form.dims.length).find((dim) => plan && form.dims[dim].size !== plan.stored.view.shape[dim])
  const dim = followerOf(form, typed ?? null)
  const filled = dim === null ? null : fill(form, dim)
  return dim !== null && filled && fits(filled) ? { dim, form: filled } : null
}
