import type { OutputLayout } from '../outputs/output.ts'
import type { OutputType } from '../outputs/types.ts'

/** What an export does, for bringing in line whatever else describes the data. */
export interface Changes {
  columns: ColumnChange[]
  /** Differs whenever the exported values do. */
  identity: string
}

export interface ColumnChange {
  /** The names of the top-level field and of each struct child down to the column. */
  names: string[]
  /** Null for a column that is dropped. `frames` wraps the type in a list, unless it is already `inSteps`. */
  written: { type: OutputType; layout: OutputLayout; frames: boolean; inSteps?: true } | null
}

export type Json = Record<string, unknown>

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The text after `edit` has changed its object in place; null if it holds no JSON object. */
export function editJson(text: string, edit: (json: Json) => void, indent?: number): string | null {
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch {
    return null
  }
  if (!isObject(json)) return null
  edit(json)
  return JSON.stringify(json, null, indent)
}
