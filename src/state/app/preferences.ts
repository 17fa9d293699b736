import { persist } from 'zustand/middleware'
import { createStore, type StoreApi } from 'zustand/vanilla'
import type { StrideUnit } from '../../core/memory/printed-layout.ts'

export const THEMES = ['system', 'light', 'dark'] as const

export interface Preferences {
  theme: (typeof THEMES)[number]
  /** In pixels; null follows the window's height. */
  tableHeight: number | null
  tableFolded: boolean
  galleryTile: number
  strideUnit: StrideUnit
}

const USUAL: Preferences = {
  theme: 'system',
  tableHeight: null,
  tableFolded: false,
  galleryTile: 128,
  strideUnit: 'elements',
}

/** What the user likes whatever the file, kept in this browser. */
export function createPreferences(): StoreApi<Preferences> {
  return createStore<Preferences>()(persist(() => USUAL, { name: 'stridescope' }))
}
