import type { DiffOptions } from '../../jobs/diff/diff.ts'
import type { Link } from '../address/address.ts'

export const DIFF_MODES = ['beside', 'wipe', 'blink', 'difference', 'gallery'] as const

export type DiffMode = (typeof DIFF_MODES)[number]

/** Where B comes from. Without a `member`, it is the counterpart of A among those files. */
export type Other =
  | { from: 'edits' }
  | { from: 'splits'; member: string }
  | { from: 'link'; link: Link; member?: string }
  | { from: 'files'; name: string; stamp: string; member?: string }

/** All that an address keeps of a comparison. */
export interface DiffView extends Omit<DiffOptions, 'columns'> {
  /** It is on the screen, in place of the workspace. */
  isOpen: boolean
  other: Other | null
  /** Columns that have other names in B, each as `NAME=NAME_IN_B`. */
  renamings: string[]
  mode: DiffMode
  /** Whether A is shown after the recipe that was found. */
  isFixed: boolean
}

export const NO_DIFF: DiffView = { isOpen: false, other: null, renamings: [], mode: 'beside', isFixed: true }
