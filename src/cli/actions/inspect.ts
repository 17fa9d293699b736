import { createHash } from 'node:crypto'
import type { OpenOptions } from '../../dataset/dataset.ts'
import { inspect, type Sha256 } from '../../jobs/inspect/inspect.ts'
import { inspectionLines } from '../inspection-text.ts'
import { withDataset } from '../run.ts'
import { print, printJson } from '../terminal.ts'

interface Options extends OpenOptions {
  head?: number
  digests?: boolean
  json?: boolean
}

const sha256: Sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex')

export function inspectFile(file: string, options: Options): Promise<void> {
  return withDataset(file, options, async (dataset, context) => {
    const inspection = await inspect(
      dataset,
      { head: options.head, sha256: options.digests ? sha256 : undefined },
      context,
    )
    if (options.json) printJson(inspection)
    else for (const line of inspectionLines(dataset.info, inspection)) print(line)
  })
}
