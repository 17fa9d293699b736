import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'

export interface Shortcut {
  /** Any of these, as `KeyboardEvent.key` spells them, after optional modifiers: "j", "?", "Shift+ArrowUp", "Mod+z". */
  keys: string[]
  label: string
  /** The heading that it is listed under. */
  group: string
}

/** The shortcuts of whatever is on the screen now. */
export const useShortcuts = create<{ shortcuts: Shortcut[] }>(() => ({ shortcuts: [] }))

/** The handler gets the entry of `keys` that was pressed. Keys that the focused control uses are left to it. */
export function useShortcut({ keys, label, group }: Shortcut, handler: (key: string) => void): void {
  const handle = useEffectEvent(handler)
  const keyList = JSON.stringify(keys)

  useEffect(() => {
    const shortcut = { keys: JSON.parse(keyList) as string[], label, group }
    const listen = (event: KeyboardEvent): void => {
      const key = shortcut.keys.find((candidate) => matches(candidate, event))
      if (key === undefined || belongsToFocus(event)) return
      event.preventDefault()
      handle(key)
    }
    window.addEventListener('keydown', listen)
    useShortcuts.setState(({ shortcuts }) => ({ shortcuts: [...shortcuts, shortcut] }))
    return () => {
      window.removeEventListener('keydown', listen)
      useShortcuts.setState(({ shortcuts }) => ({ shortcuts: shortcuts.filter((other) => other !== shortcut) }))
    }
  }, [keyList, label, group])
}

/** "Mod+Shift+z" gives its three parts, and "+" its one. */
export function keyParts(key: string): string[] {
  return key.split(/\+(?=.)/)
}

function matches(key: string, event: KeyboardEvent): boolean {
  const parts = keyParts(key)
  const name = parts.at(-1)!
  if (name.toLowerCase() !== (event.key === ' ' && name === 'Space' ? name : event.key).toLowerCase()) return false
  // Some keyboards need Shift, Option or AltGr (which is Ctrl and Alt) for signs and digits.
  const isSign = /^[^a-z ]$/i.test(name)
  const mod = event.metaKey || (event.ctrlKey && !event.altKey)
  if (mod !== parts.includes('Mod')) return false
  const shift = parts.includes('Shift') || /^[A-Z]$/.test(name)
  return isSign || (event.shiftKey === shift && event.altKey === parts.includes('Alt'))
}

const TYPING = 'textarea, input:is(:not([type]), [type=text], [type=search]):not([data-settled])'

/** They move about with these keys. The row table is a grid too, but it moves by the page's own keys for rows. */
const MOVES_WITHIN = '[type=range], [type=radio], [role=slider], [role=grid][aria-multiselectable]'

/** The control that has the focus only because it was clicked, and not because the user went there to press keys. */
let clicked: Element | null = null

/** Call once. */
export function watchClickedControl(): void {
  const notice = ({ target }: PointerEvent): void => {
    const element = target instanceof Element ? target : null
    clicked = element?.closest('label')?.control ?? element?.closest('button, summary, a, input, select') ?? null
  }
  addEventListener('pointerdown', notice, true)
  addEventListener('keydown', ({ key }) => key === 'Tab' && (clicked = null), true)
}

function belongsToFocus({ target, key, defaultPrevented, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (defaultPrevented || document.querySelector('dialog[open]')) return true
  if (!(target instanceof Element)) return false
  // Left to the browser, Ctrl+Z would take back a keystroke in whichever field had the last one.
  if ((ctrlKey || metaKey) && !target.matches(TYPING)) return false
  if (target.matches(MOVES_WITHIN)) return /^(Arrow|Page|Home|End)/.test(key)
  if (target.matches('button, summary, a, [type=checkbox]'))
    return target !== clicked && (key === ' ' || key === 'Enter')
  if (target.matches('select')) return target !== clicked
  return target.matches('input:not([type=file]), textarea')
}
