import { useStore } from 'zustand'
import type { DiffState } from '../dataset/diff.ts'
import { useDataset } from './dataset.ts'

export function useDiff<Part>(pick: (state: DiffState) => Part): Part {
  return useStore(useDataset().diff, pick)
}
