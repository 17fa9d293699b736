import { createContext, use } from 'react'
import { useStore } from 'zustand'
import type { AppState } from '../app/app.ts'
import type { Preferences } from '../app/preferences.ts'

export const AppContext = createContext<AppState | null>(null)

export function useApp(): AppState {
  return use(AppContext)!
}

export function usePreference<Name extends keyof Preferences>(
  name: Name,
): [Preferences[Name], (value: Preferences[Name]) => void] {
  const { preferences } = useApp()
  return [useStore(preferences, (all) => all[name]), (value) => preferences.setState({ [name]: value })]
}
