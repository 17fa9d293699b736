import { create } from 'zustand'
import type { Location } from '../formats/sources/source.ts'
import type { DatasetInfo, OpenOptions } from '../jobs/dataset.ts'
import { call } from '../worker/client.ts'

export type Link = ['url' | 'folder' | 'sample', string]

interface DatasetState {
  /** A new object each time that something is opened, so other stores reset when it changes. */
  info: DatasetInfo | null
  /** The address parameter that opens it again; null for files on this computer. */
  link: Link | null
}

export const useDataset = create<DatasetState>(() => ({ info: null, link: null }))

export async function openLocations(locations: Location[], options: OpenOptions = { rowsAxis: 'auto' }): Promise<void> {
  useDataset.setState({ info: await call('open', { locations, options }) })
}

export function onDatasetChange(listener: (info: DatasetInfo | null) => void): void {
  useDataset.subscribe(({ info }, previous) => info !== previous.info && listener(info))
}
