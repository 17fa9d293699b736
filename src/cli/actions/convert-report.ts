import { describeColumn } from '../../jobs/export/describe.ts'
import type { ExportPlan } from '../../jobs/export/plan.ts'
import { describeChanges } from '../../jobs/export/proof.ts'
import { lateWarnings, type Warning, warningTexts } from '../../jobs/export/warnings.ts'
import { printNote } from '../terminal.ts'

interface Planned {
  plans: ExportPlan[]
  warnings: Warning[]
}

export function warn(texts: string[]): void {
  for (const text of texts) printNote(`Warning: ${text}`)
}

/** Before the writing, while there is still time for Ctrl-C. */
export function announce({ plans, warnings }: Planned): void {
  for (const line of new Set(plans.flatMap(({ spec }) => spec.columns.map(describeColumn)))) printNote(line)
  warn(warningTexts(warnings))
}

export function report({ plans, warnings }: Planned, found: Warning[], summary: string): void {
  warn(lateWarnings(warnings, found))
  for (const line of describeChanges(plans)) printNote(line)
  printNote(summary)
}
