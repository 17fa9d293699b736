import { Monitor, Moon, Sun } from 'lucide-react'
import { type ReactNode, useLayoutEffect } from 'react'
import { THEMES, usePreferences } from '../../state/preferences.ts'

const ICONS = { system: Monitor, light: Sun, dark: Moon }

export function ThemeButton(): ReactNode {
  const theme = usePreferences((state) => state.theme)
  const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length]
  const Icon = ICONS[theme]
  const label = `Theme: ${theme}. Change to ${next}`

  useLayoutEffect(() => document.documentElement.setAttribute('data-theme', theme), [theme])

  return (
    <button
      className="quiet icon"
      aria-label={label}
      title={label}
      onClick={() => usePreferences.setState({ theme: next })}
    >
      <Icon />
    </button>
  )
}
