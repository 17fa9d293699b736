import { dirname } from 'node:path'
import { formatBytes, plural } from '../../core/text/format.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import type { Conversion } from '../../jobs/export/conversion.ts'
import { openToJoin, planFile } from '../../jobs/export/plan-file.ts'
import type { ExportPlan } from '../../jobs/export/plan.ts'
import { writeExport } from '../../jobs/export/write.ts'
import { openSource } from '../open-source.ts'
import { openOptionsOf } from '../options.ts'
import { alreadyExists, exists, writeOutput } from '../output-file.ts'
import { isWithin, pathsOf, realPlace, requireApart } from '../overlap.ts'
import { withHost } from '../pool.ts'
import { withContext } from '../run.ts'
import type { Input } from './convert-input.ts'
import type { ConvertOptions } from './convert-options.ts'
import { announce, report } from './convert-report.ts'

export function withFilePlan<T>(
  { locations }: Input,
  conversion: Conversion,
  options: ConvertOptions,
  work: (dataset: Dataset, plan: ExportPlan, context: Context) => Promise<T>,
): Promise<T> {
  return withContext(async (context) => {
    const dataset = await openToJoin(locations, conversion.dataset, openOptionsOf(options), { openSource }, context)
    try {
      return await work(dataset, await planFile(dataset, conversion, context), context)
    } finally {
      await dataset.close()
    }
  })
}

export async function convertFile(
  input: Input,
  output: string,
  conversion: Conversion,
  options: ConvertOptions,
): Promise<ExportPlan> {
  const { force = false } = options
  // One file may replace itself, since it has been read by then. A shard that did would hold its fellows' rows too.
  if (input.folder !== null) await requireApart([output], pathsOf(input.locations), 'one of the input files')
  const joinsInput = input.isWhole && isWithin(await realPlace(input.folder!), await realPlace(dirname(output)))
  return withFilePlan(input, conversion, options, async (dataset, plan, context) => {
    if (!force && (await exists(output))) throw alreadyExists(output)
    const planned = { plans: [plan], warnings: [...plan.warnings] }
    if (joinsInput)
      planned.warnings.push(
        `${output} lies in ${input.folder}, so whatever reads that folder next will find its rows twice.`,
      )
    announce(planned)
    const { bytes, warnings } = await withHost(({ executor }) =>
      writeOutput(output, force, (sink) => writeExport(dataset, plan, sink, executor, context)),
    )
    const { named } = plan.spec
    const written = named?.isWhole ? plural(named.arrays.length, 'array') : plural(plan.rows.count, 'row')
    report(planned, warnings, `Wrote ${written} to ${output} (${formatBytes(bytes)})`)
    return plan
  })
}
