import type { Context } from '../../formats/context.ts'
import type { OpenSource } from '../../formats/sources/source.ts'
import type { ExportOrder } from '../export/order.ts'
import type { Prepared } from '../export/prepare.ts'
import { folderScript } from './folder-script.ts'
import { fileScript } from './script.ts'

/**
 * The script for an export in the page. A page knows no paths, so the script names just the files that were opened,
 * and is run from the folder that they were picked in.
 */
export function orderScript(
  { source, output }: ExportOrder,
  { converted, folder }: Prepared,
  openSource: OpenSource,
  context: Context,
): Promise<string> {
  const paths = { input: source.input, output, force: false }
  if (folder) return folderScript(folder, paths, openSource, context)
  const [{ dataset, plan }] = converted
  const [{ location }] = dataset.shards
  if (location.kind === 'url' && !location.bundle && dataset.shards.length === 1)
    return fileScript(dataset, plan, { ...paths, input: location.url, fromFolder: false }, context)
  return fileScript(dataset, plan, { ...paths, fromFolder: source.input !== location.name }, context)
}
