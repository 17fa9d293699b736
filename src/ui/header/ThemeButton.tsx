import { Monitor, Moon, Sun } from 'lucide-react'
import { type ReactNode, useLayoutEffect } from 'react'
import { THEMES } from '../../state/app/preferences.ts'
import { usePreference } from '../../state/hooks/app.ts'
import { IconButton } from '../common/IconButton.tsx'

const ICONS = { system: Monitor, light: Sun, dark: Moon }

export function ThemeButton(): ReactNode {
  const [theme, setTheme] = usePreference('theme')
  const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length]
  const Icon = ICONS[theme]
  const label = `Theme: ${theme}. Change to ${next}`

  useLayoutEffect(() => document.documentElement.setAttribute('data-theme', theme), [theme])

  return <IconButton Icon={Icon} label={label} onClick={() => setTheme(next)} />
}
