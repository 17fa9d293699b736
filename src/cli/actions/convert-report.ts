import { group } from 'd3-array'
import { formatNames } from '../../core/text/format.ts'
import { describeColumns } from '../../jobs/export/describe.ts'
import type { Part } from '../../jobs/export/folder/part.ts'
import type { ExportPlan } from '../../jobs/export/plan.ts'
import { describeChanges } from '../../jobs/export/proof.ts'
import { lateWarnings, type Warning, warningTexts } from '../../jobs/export/warnings.ts'
import { printNote } from '../terminal.ts'

interface Planned {
  plans: ExportPlan[]
  /** A folder's data sets. */
  parts?: Part[]
  warnings: Warning[]
}

export function warn(texts: string[]): void {
  for (const text of texts) printNote(`Warning: ${text}`)
}

/** Each line once, with the data sets that it is true of unless that is all of them. */
function describeParts(parts: Part[]): string[] {
  const converted = parts.filter(({ plan }) => plan !== null)
  const lines = converted.flatMap(({ plan, dataset }) =>
    describeColumns(plan!.spec).map((line) => ({ line, name: dataset.info.name })),
  )
  return Array.from(
    group(lines, ({ line }) => line),
    ([line, own]) => (own.length < converted.length ? `${line} in ${formatNames(own.map(({ name }) => name))}` : line),
  )
}

/** Before the writing, while there is still time for Ctrl-C. */
export function announce({ plans, parts, warnings }: Planned): void {
  for (const line of parts ? describeParts(parts) : describeColumns(plans[0].spec)) printNote(line)
  warn(warningTexts(warnings))
}

export function report({ plans, warnings }: Planned, found: Warning[], summary: string): void {
  warn(lateWarnings(warnings, found))
  for (const line of describeChanges(plans)) printNote(line)
  printNote(summary)
}
