import type { Schema } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import type { Scale, ScalesOf } from '../../dataset/batches.ts'
import { canHold } from '../../formats/arrow/same-field.ts'
import { arrange, type Origin } from './arrange.ts'
import type { ExportSpec } from './spec.ts'

function convertedWithin({ children = [] }: Origin): Origin[] {
  return children.flatMap((child) => (child.converted ? [child] : convertedWithin(child)))
}

/** Refuses a shard whose fields cannot be written under the output's schema. */
export function requireFit(own: Schema, output: Schema, name: string): void {
  const unlike = output.fields.find((field, index) => !own.fields[index] || !canHold(field, own.fields[index]))
  if (unlike) {
    throw new UserError(
      `Column "${unlike.name}" has another type in ${name} than in the first file, so they cannot share one file. Export them as a folder, or leave the column out`,
    )
  }
}

/** What an export reads of each shard, for `batchesOf`. A shard that does not fit is refused. */
export function exportScales(spec: ExportSpec, schema: Schema): ScalesOf {
  return (file, { location }) => {
    const { origins, schema: own } = arrange(file, spec)
    requireFit(own, schema, location.name)
    return origins
      .flatMap((origin) => [origin, ...convertedWithin(origin)])
      .map(({ path, converted }): Scale => async (row, context, until) => {
        if (!converted || converted.plan.inPlace) return file.table.weigh(path, row, context, until)
        const { end, bytesPerRow } = await converted.column.weigh(row, context, until)
        return { end, bytesPerRow: bytesPerRow * Math.max(1, converted.plan.growth) }
      })
  }
}
