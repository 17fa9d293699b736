import type { Dataset } from '../dataset/dataset.ts'
import type { Context } from '../formats/context.ts'
import { openWebSource } from '../formats/sources/open.ts'
import type { ExportRequest } from '../jobs/export/request.ts'
import { datasetScript } from '../jobs/script/dataset-script.ts'

export function script(
  dataset: Dataset,
  request: ExportRequest,
  input: string,
  output: string,
  context: Context,
): Promise<string> {
  return datasetScript(dataset, request, { input, output }, openWebSource, context)
}
