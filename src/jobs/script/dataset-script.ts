import type { Context } from '../../formats/context.ts'
import { isWebAddress } from '../../formats/sources/address.ts'
import type { OpenSource } from '../../formats/sources/source.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { openFolder } from '../export/folder/open.ts'
import { planFolder } from '../export/folder/plan.ts'
import { sourceOf } from '../export/source.ts'
import { planExport } from '../export/plan.ts'
import type { ExportRequest } from '../export/request.ts'
import { folderScript } from './folder-script.ts'
import { fileScript } from './script.ts'

/**
 * The script for an export in the page. A page knows no paths, so the script names just the files that were opened,
 * and is run from the folder that they were picked in.
 */
export async function datasetScript(
  dataset: Dataset,
  request: ExportRequest,
  { input, output }: { input: string; output: string },
  openSource: OpenSource,
  context: Context,
): Promise<string> {
  const plan = await planExport(dataset, request, context)
  if (request.folder) {
    const source = sourceOf([...dataset.shards.map(({ location }) => location), ...dataset.sideFiles])
    const folder = await openFolder(source.locations, dataset.options, { openSource }, context)
    const paths = { input: source.input, output: output.replace(/\.zip$/, ''), force: false }
    return folderScript(
      await planFolder(folder, { ...request, rows: undefined }, { openSource }, context),
      paths,
      openSource,
      context,
    )
  }
  const [{ location }, fromFolder] = [dataset.shards[0], dataset.shards.length > 1]
  const file = location.kind === 'url' ? location.url : isWebAddress(input) ? input : location.name
  return fileScript(dataset, plan, { input: fromFolder ? '.' : file, output, force: false, fromFolder }, context)
}
