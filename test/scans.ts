import { openSource } from '../src/cli/open-source.ts'
import { openCollection } from '../src/dataset/collection.ts'
import type { Location } from '../src/formats/sources/source.ts'
import type { ScanReport } from '../src/jobs/scan/report.ts'
import { scanCollection, type ScanHost, type ScanRequest } from '../src/jobs/scan/scan.ts'

export async function scanOf(
  locations: Location[],
  request: Partial<ScanRequest> = {},
  host: ScanHost = { openSource },
  context = {},
) {
  const { members } = await openCollection(locations, host, {})
  return scanCollection({ members, options: {}, depth: 'findings', ...request }, host, context)
}

export function findingsIn({ datasets }: ScanReport) {
  return datasets.flatMap(({ name: dataset, columns }) =>
    columns.flatMap(({ name: column, findings }) => findings.map((finding) => ({ ...finding, dataset, column }))),
  )
}
