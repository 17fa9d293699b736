import { ArrowLeftRight } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { shortLabel } from '../../core/tensor/dim-names.ts'
import { identity } from '../../core/tensor/permutation.ts'
import { reorder, setKeepLogical } from '../../core/recipe/edit.ts'
import { namesOf } from '../../core/recipe/form.ts'
import { type Preset, presetOrder, reorderTo } from '../../core/recipe/presets.ts'
import { sameItems } from '../../core/tensor/tensor.ts'
import { Checkbox } from '../common/Checkbox.tsx'
import { IconButton } from '../common/IconButton.tsx'
import { dimLabel } from './dim-label.ts'
import { EditCard } from './EditCard.tsx'
import styles from './editor.module.css'
import type { Editor } from './editor.ts'

const HINTS: Record<Preset, string> = {
  HWC: 'On export, move the bytes so that channels come last. Like transpose, it keeps the picture',
  CHW: 'On export, move the bytes so that channels come first. Like transpose, it keeps the picture',
}

export function Reorder({ editor: { form, apply } }: { editor: Editor }): ReactNode {
  const order = form.to ?? identity(form.dims.length)
  const swap = (at: number): void =>
    apply((start) => reorder(start, order.toSpliced(at - 1, 2, order[at], order[at - 1])))

  if (order.length < 2) return null
  return (
    <EditCard
      kind="reorder"
      preset={(preset) => {
        const target = presetOrder(form, preset)
        return (
          target && {
            pressed: sameItems(target, order),
            title: HINTS[preset],
            onClick: () => apply((start) => reorderTo(start, preset)),
          }
        )
      }}
    >
      <div className={styles.reorder}>
        <div className={styles.order}>
          {order.map((dim, at) => {
            const label = at > 0 ? `Swap ${dimLabel(form, order[at - 1])} and ${dimLabel(form, dim)}` : null
            return (
              <Fragment key={at}>
                {label && <IconButton Icon={ArrowLeftRight} label={label} onClick={() => swap(at)} />}
                <code className="clip">{shortLabel(namesOf(form), dim)}</code>
              </Fragment>
            )
          })}
        </div>
        <Checkbox
          title="Also write the permutation that restores the present logical order, as PyTorch's channels_last does"
          checked={form.keepLogical}
          onChange={(checked) => apply((start) => setKeepLogical(start, checked))}
        >
          Keep logical order
        </Checkbox>
      </div>
    </EditCard>
  )
}
