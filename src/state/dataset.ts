import { create } from 'zustand'
import type { DatasetInfo, OpenOptions } from '../dataset/dataset.ts'
import type { TableField } from '../jobs/table/fields.ts'
import type { Member } from '../dataset/collection.ts'

/** The address parameter that names what to open. */
export type Link = ['url' | 'folder' | 'sample', string]

/** Enough to open a data set again. */
export interface Source {
  /** Null for files on this computer. */
  link: Link | null
  /** Every data set among the files that the user gave; none if that was one file. */
  groups: Member[]
  group: Pick<Member, 'name' | 'shards' | 'sideFiles'>
  options: OpenOptions
}

interface DatasetState {
  /** A new object each time that something is opened, so other stores reset when it changes. */
  info: DatasetInfo | null
  source: Source | null
  /** The row table's columns. */
  fields: TableField[]
  /** The tensor column to show first. */
  firstColumn: string | null
  /** Counts the changes of `info`. */
  generation: number
}

export const useDataset = create<DatasetState>(() => ({
  info: null,
  source: null,
  fields: [],
  firstColumn: null,
  generation: 0,
}))

/** For the workspace, which is only shown while something is open. */
export function useInfo(): DatasetInfo {
  return useDataset((state) => state.info)!
}

export function onDatasetChange(listener: (info: DatasetInfo | null) => void): void {
  useDataset.subscribe(({ info }, previous) => info !== previous.info && listener(info))
}
