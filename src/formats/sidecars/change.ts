import type { OutputLayout } from '../outputs/output.ts'
import type { OutputType } from '../outputs/types.ts'

/** What an export does, for bringing in line whatever else describes the data. */
export interface Changes {
  columns: ColumnChange[]
  /** Differs whenever the exported values do. Empty where they are the input's. */
  identity: string
  index?: IndexChange
}

export const NO_CHANGES: Changes = { columns: [], identity: '' }

/** What becomes of a pandas RangeIndex: another range, or a new column where no range gives the rows' labels. */
export type IndexChange = { start: number; stop: number; step: number } | { field: string }

/** One data file, as a side file sees it. Names start from the folder that the side file describes. */
export interface ShardChange {
  name: string
  /** Null where it is left out. */
  newName: string | null
  rowsBefore: number
  rows: number
  /** Its top-level columns before the export. */
  fields: string[]
  changes: Changes
}

export interface ColumnChange {
  /** The names of the top-level field and of each struct child down to the column. */
  names: string[]
  /** Null for a column that is dropped. `frames` wraps the type in a list, unless it is already `inSteps`. */
  written: { type: OutputType; layout: OutputLayout; frames: boolean; inSteps?: true; inPlace?: true } | null
  /** Set where the input has no field of this name. */
  isNew?: boolean
}

export type Json = Record<string, unknown>

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The text after `edit` has changed its object in place; null if it holds no JSON object. */
export function editJson(text: string, edit: (json: Json) => void, indent?: number): string | null {
  const json = parseObject(text)
  if (!json) return null
  edit(json)
  return JSON.stringify(json, null, indent)
}

export function parseObject(text: string): Json | null {
  // The usual case, and an exception is slow.
  if (text === '') return null
  try {
    const json: unknown = JSON.parse(text)
    return isObject(json) ? json : null
  } catch {
    return null
  }
}
