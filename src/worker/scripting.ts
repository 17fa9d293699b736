import type { Context } from '../formats/context.ts'
import { openWebSource } from '../formats/sources/open.ts'
import type { ExportRequest } from '../jobs/export/request.ts'
import { datasetScript } from '../jobs/script/dataset-script.ts'
import { currentDataset } from './session.ts'

export function script(request: ExportRequest, input: string, output: string, context: Context): Promise<string> {
  return datasetScript(currentDataset(), request, { input, output }, openWebSource, context)
}
