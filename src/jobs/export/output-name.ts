import { TARGETS, withoutSuffix } from '../../formats/writers/targets.ts'
import type { DatasetInfo } from '../../dataset/dataset.ts'
import type { ExportRequest } from './request.ts'

/** For a folder, without the suffix of the zip that holds it. */
export function outputName(info: DatasetInfo, { target, folder }: ExportRequest): string {
  const stem = `${withoutSuffix(info.name.split('/').at(-1)!).replace(/[-_ ]*\*.*$/, '') || 'data'}-fixed`
  const own = TARGETS[target].suffixes.find((suffix) => info.name.toLowerCase().endsWith(suffix))
  return folder ? stem : stem + (own ?? TARGETS[target].suffixes[0])
}
