import { formatShape } from '../../core/text/format.ts'
import type { OutputLayout } from '../../formats/outputs/output.ts'
import type { ExportSpec } from './spec.ts'

function describeLayout({ dtype, shape, dimNames, permutation }: OutputLayout): string {
  return `${dtype} ${formatShape(shape, dimNames)}${permutation ? `, permutation [${permutation.join(', ')}]` : ''}`
}

export function describeColumns({ columns, named }: ExportSpec): string[] {
  return columns.flatMap(({ name, before, layout, type, moves, hasRules, changedRows }) => {
    const isPassedOver = hasRules && changedRows === 0 && describeLayout(before) === describeLayout(layout)
    if (isPassedOver) return []
    const how = named ? '' : ` (${type}; ${moves ? 'bytes move' : 'only the metadata changes'})`
    return `${name}: ${describeLayout(before)} → ${describeLayout(layout)}${how}`
  })
}
