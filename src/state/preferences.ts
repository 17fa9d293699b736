import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export const THEMES = ['system', 'light', 'dark'] as const

interface Preferences {
  theme: (typeof THEMES)[number]
  /** In pixels; null follows the window's height. */
  tableHeight: number | null
  tableFolded: boolean
  galleryTile: number
}

/** What the user likes whatever the file, kept in this browser. */
export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: 'system', tableHeight: null, tableFolded: false, galleryTile: 128 }), {
    name: 'stridescope',
  }),
)
