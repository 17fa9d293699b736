import { createHash } from 'node:crypto'
import { listLocations } from '../src/cli/locations.ts'
import { openSource } from '../src/cli/open-source.ts'
import type { Location } from '../src/formats/sources/source.ts'
import type { Dataset, OpenOptions } from '../src/dataset/dataset.ts'
import { openDataset } from '../src/dataset/open.ts'

export const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex')

export const blobAt = (name: string, content: Uint8Array | string): Location => ({
  kind: 'blob',
  name,
  blob: new Blob([content]),
})

/** Opens a file, a folder or locations for the length of `work`. */
export async function using<T>(
  target: string | Location[],
  options: OpenOptions,
  work: (dataset: Dataset) => Promise<T> | T,
) {
  const locations = typeof target === 'string' ? await listLocations(target) : target
  const dataset = await openDataset(locations, options, { openSource }, {})
  try {
    return await work(dataset)
  } finally {
    await dataset.close()
  }
}
