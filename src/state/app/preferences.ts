import { persist } from 'zustand/middleware'
import { createStore, type StoreApi } from 'zustand/vanilla'
import type { StrideUnit } from '../../core/memory/printed-layout.ts'

export const THEMES = ['system', 'light', 'dark'] as const

export interface Preferences {
  theme: (typeof THEMES)[number]
  /** In pixels; null follows the window's size. */
  tableHeight: number | null
  leftWidth: number | null
  rightWidth: number | null
  /** The panels that the user has opened or folded. See `state/hooks/panels.ts`. */
  panels: Record<string, boolean>
  galleryTile: number
  strideUnit: StrideUnit
}

const USUAL: Preferences = {
  theme: 'system',
  tableHeight: null,
  leftWidth: null,
  rightWidth: null,
  panels: {},
  galleryTile: 128,
  strideUnit: 'elements',
}

/** What the user likes whatever the file, kept in this browser. */
export function createPreferences(): StoreApi<Preferences> {
  return createStore<Preferences>()(persist(() => USUAL, { name: 'stridescope' }))
}
