import { type ReactNode, useMemo } from 'react'
import { divisorsOf } from '../../core/tensor/divisors.ts'
import { elementsOfForm, scrubSize } from '../../core/recipe/edit.ts'
import { followerOf } from '../../core/recipe/presets.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { dimLabel } from './dim-label.ts'
import styles from './editor.module.css'
import type { Editor } from './editor.ts'

/** The sizes of `dim`, nearest to its own, that leave no element over once the dimension that follows it has adjusted. */
export function Divisors({ editor: { form, sizes, apply }, dim }: { editor: Editor; dim: number }): ReactNode {
  const follower = followerOf(form, dim)
  const others = elementCount(
    form.dims.filter(({ size }, at) => at !== dim && at !== follower && size > 0).map(({ size }) => size),
  )
  const available = elementsOfForm(form) - (form.offset ?? 0)
  const count = available % others === 0 ? available / others : available
  const divisors = useMemo(() => divisorsOf(count), [count])
  // As many as fit on one line.
  const offered = sizes[dim] < 1000 ? 5 : 4
  const smaller = divisors.filter((size) => size < sizes[dim]).length
  const first = Math.max(0, Math.min(smaller - Math.floor(offered / 2), divisors.length - offered))
  if (divisors.length === 0) return null

  return (
    <div className={styles.divisors} role="group" aria-label={`Sizes of ${dimLabel(form, dim)} that divide evenly`}>
      <span>Divides evenly</span>
      {divisors.slice(first, first + offered).map((size) => (
        <button
          key={size}
          aria-pressed={size === sizes[dim]}
          title={`Set ${dimLabel(form, dim)} to ${size}`}
          onClick={() => apply((start) => scrubSize(start, dim, size, follower))}
        >
          {size}
        </button>
      ))}
    </div>
  )
}
