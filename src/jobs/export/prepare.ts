import type { Dataset, Reader } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import type { Executor } from '../pool/executor.ts'
import { type OpenFolder, openFolder } from './folder/open.ts'
import { type FolderPlan, planFolder } from './folder/plan.ts'
import { writeZip } from './folder/zip.ts'
import type { ExportOrder } from './order.ts'
import { openToJoin, planFile } from './plan-file.ts'
import type { ExportPlan } from './plan.ts'
import type { Warning } from './warnings.ts'
import type { Sink, Written } from './sink.ts'
import { writeExport } from './write.ts'

/** An order's input, open. */
export type OrderInput = { folder: OpenFolder } | { dataset: Dataset }

/** An order, planned as `convert` plans it. */
export interface Prepared {
  /** The data sets that are not just copied. */
  converted: { dataset: Dataset; plan: ExportPlan }[]
  folder: FolderPlan | null
  warnings: Warning[]
  write(sink: Sink, executor: Executor, context: Context): Promise<Written>
}

export async function openInput(
  { source, options, conversion, toFolder }: ExportOrder,
  host: Reader,
  context: Context,
): Promise<OrderInput> {
  if (toFolder) return { folder: await openFolder(source.locations, options, host, context) }
  return { dataset: await openToJoin(source.locations, conversion.dataset, options, host, context) }
}

export async function prepare(
  input: OrderInput,
  { conversion, output }: ExportOrder,
  host: Reader,
  context: Context,
): Promise<Prepared> {
  if ('dataset' in input) {
    const { dataset } = input
    const plan = await planFile(dataset, conversion, context)
    const write: Prepared['write'] = (...where) => writeExport(dataset, plan, ...where)
    return { converted: [{ dataset, plan }], folder: null, warnings: plan.warnings, write }
  }
  const folder = await planFolder(input.folder, conversion, host, context)
  // In a folder of a new name, so that unzipping it beside the source replaces nothing.
  const files = folder.files.map((file) => ({ ...file, name: `${output}/${file.name}` }))
  return {
    converted: folder.parts.flatMap(({ dataset, plan }) => (plan ? [{ dataset, plan }] : [])),
    folder,
    warnings: folder.warnings,
    write: (...where) => writeZip(files, ...where),
  }
}
