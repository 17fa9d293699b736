import type { ReactNode } from 'react'
import { describeStorage } from '../../core/memory/format-text.ts'
import { verdictsOf } from '../../core/memory/format.ts'
import { identity } from '../../core/tensor/permutation.ts'
import type { Plan } from '../../core/recipe/plan.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { formatTuple } from '../../core/text/format.ts'
import { batched, makeView, transpose } from '../../core/tensor/view.ts'
import { useRoles } from '../../state/hooks/dataset.ts'
import { MemoryFormat } from './MemoryFormat.tsx'

/** A batch of one would hide the gaps between rows. */
const BATCH = 2

export function PlanVerdicts({ plan }: { plan: Plan }): ReactNode {
  const { recipe, output, logical, stored } = plan
  const copied = Boolean(recipe.to ?? recipe.cast) || logical.picks.some(Boolean)
  const row = copied ? transpose(makeView(output.dtype, output.shape), output.permutation) : logical
  const batch = batched(row, BATCH, copied ? elementCount(output.shape) : stored.elements)

  const channels = useRoles().roles.indexOf('colour') + 1
  const channelsSecond = [0, channels, ...identity(batch.shape.length).filter((dim) => dim !== 0 && dim !== channels)]
  const wouldBeLast = channels > 1 && verdictsOf(transpose(batch, channelsSecond)).channelsLastContiguous

  return (
    <>
      <p>
        A batch of {BATCH} rows{copied && ', once the edits have copied them,'} has shape{' '}
        <code>{formatTuple(batch.shape)}</code> and strides <code>{formatTuple(batch.strides)}</code>.
        {wouldBeLast && (
          <>
            {' '}
            PyTorch takes dimension 1 for the channels: <code>x.permute{formatTuple(channelsSecond)}</code> is
            channels-last, with no copy.
          </>
        )}
      </p>
      <MemoryFormat
        tensor={batch}
        storage={
          copied
            ? 'Storing it needs a copy, since the edits move or convert the elements.'
            : describeStorage(verdictsOf(batch).nonOverlappingAndDense ? row : batch)
        }
      />
    </>
  )
}
