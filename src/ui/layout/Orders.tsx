import { ArrowRight, Equal } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { shortLabel } from '../../core/tensor/dim-names.ts'
import { identity, inverse, movesDims, permuted } from '../../core/tensor/permutation.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import type { Plan } from '../../core/recipe/plan.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import { formatShape, formatTuple } from '../../core/text/format.ts'
import { useDataset, useTarget } from '../../state/hooks/dataset.ts'
import styles from './Orders.module.css'

/** The result's physical and logical order, side by side, above what the file declares. */
export function Orders({ plan, layout, isCopy }: { plan: Plan; layout: Layout; isCopy?: boolean }): ReactNode {
  const { shape, permutation, dtype } = plan.output
  const storedDims = permuted(plan.axes, permutation && inverse(permutation))
  const chips = (order: number[]): ReactNode => (
    <dd>
      {order.map((dim) => (
        <span key={dim} title={plan.stored.dimNames?.[storedDims[dim]]}>
          <b className="clip">{shortLabel(plan.stored.dimNames, storedDims[dim])}</b> {shape[dim]}
        </span>
      ))}
      {order.length === 0 && <span>scalar</span>}
    </dd>
  )
  const declared = `${layout.dtype} ${formatShape(layout.shape, layout.dimNames)}`
  const isRule = useTarget(({ rows }) => rows !== null)
  const isRuled = useStore(useDataset().editor, (state) => state.isRuled)
  const isPlain = !isRule && !isRuled
  let caption = isEmptyRecipe(plan.recipe)
    ? `${dtype}, ${movesDims(permutation) ? `permutation ${formatTuple(permutation)}` : 'no permutation'}, as the file declares`
    : `Edited. The file has ${declared}`
  if (isCopy && isEmptyRecipe(plan.recipe)) caption = `${dtype}, as a contiguous copy`
  if (!isPlain) caption = `${isRule ? 'Before this rule' : 'After its rules'} the row is ${declared}`

  return (
    <div>
      <div className={styles.orders}>
        <dl title="The order in which the elements lie in memory, slowest first">
          <dt>
            Physical{' '}
            <i>
              {isRule
                ? 'after the rule'
                : isPlain && !isCopy && isEmptyRecipe(plan.recipe)
                  ? 'as stored'
                  : 'as exported'}
            </i>
          </dt>
          {chips(identity(shape.length))}
        </dl>
        {movesDims(permutation) ? <ArrowRight /> : <Equal />}
        <dl title="The order in which a program indexes the tensor: physical.transpose(permutation)">
          <dt>
            Logical <i>as indexed</i>
          </dt>
          {chips(permutation ?? identity(shape.length))}
        </dl>
      </div>
      <p className={styles.caption} title={caption}>
        {caption}
      </p>
    </div>
  )
}
