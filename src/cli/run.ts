import type { Context } from '../formats/context.ts'
import type { Dataset, DatasetInfo, OpenOptions } from '../dataset/dataset.ts'
import { openDataset } from '../dataset/open.ts'
import { listLocations } from './locations.ts'
import { openSource } from './open-source.ts'
import { openOptionsOf } from './options.ts'
import { clearProgress, printNote, showProgress } from './terminal.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
/** The splits of a folder may share a warning. */
const warned = new Set<string>()

/** Runs a job with progress on the terminal. Ctrl-C cancels it, so that it can clean up; a second one ends it. */
export async function withContext<T>(work: (context: Context) => Promise<T>): Promise<T> {
  const controller = new AbortController()
  const abort = (): void => controller.abort()
  for (const signal of SIGNALS) process.once(signal, abort)
  try {
    return await work({ signal: controller.signal, onProgress: showProgress })
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort)
    clearProgress()
  }
}

export function printWarnings({ warnings }: Pick<DatasetInfo, 'warnings'>): void {
  for (const warning of warnings.filter((text) => !warned.has(text))) {
    warned.add(warning)
    printNote(`Warning: ${warning}`)
  }
}

export function withDataset<T>(
  target: string,
  options: OpenOptions,
  work: (dataset: Dataset, context: Context) => Promise<T>,
): Promise<T> {
  return withContext(async (context) => {
    const dataset = await openDataset(
      await listLocations(target, context),
      openOptionsOf(options),
      { openSource },
      context,
    )
    try {
      printWarnings(dataset.info)
      return await work(dataset, context)
    } finally {
      await dataset.close()
    }
  })
}
