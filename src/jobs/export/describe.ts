import { formatShape } from '../../core/text/format.ts'
import type { OutputLayout } from '../../formats/outputs/output.ts'
import type { ColumnPlan } from './column-plan.ts'

function describeLayout({ dtype, shape, dimNames, permutation }: OutputLayout): string {
  return `${dtype} ${formatShape(shape, dimNames)}${permutation ? `, permutation [${permutation.join(', ')}]` : ''}`
}

export function describeColumn({ name, before, layout, type, moves }: ColumnPlan): string {
  return `${name}: ${describeLayout(before)} → ${describeLayout(layout)} (${type}; ${moves ? 'bytes move' : 'only the metadata changes'})`
}
