import { shellCommand } from '../core/codegen/shell.ts'
import { describeDoubt, type Finding, type FindingKind, isProblem, SEVERITIES } from '../core/doctor/finding.ts'
import { recipeToFlags } from '../core/recipe/flags.ts'
import { formatShape, plural } from '../core/text/format.ts'
import { editsToFlags } from '../jobs/export/edit-flags.ts'
import { fixOf, withFixes } from '../jobs/scan/repairs.ts'
import type { ColumnOverview, DatasetReport, ScanReport } from '../jobs/scan/report.ts'

/** Scripts take the `fix` of these as the bare recipe for the entry's own data set, also in a folder of several. */
const BARE_FIXES: FindingKind[] = ['layout-mismatch', 'inverse-permutation', 'shape-missing']
/** A longer fix is no longer one to read or paste. */
const LONGEST_FIX = 400
/** A checkpoint may have hundreds of constant tensors. */
const NOTES_OF_A_KIND = 5

/** Flags for `convert`, beginning with `--column`. */
function fixFlags(report: ScanReport, dataset: DatasetReport, column: string, finding: Finding): string[] | null {
  const fix = fixOf(report, dataset, column, finding)
  return fix && editsToFlags(withFixes([], [fix]))
}

export function checkJson(reports: ScanReport[]): unknown {
  const columnJson = (report: ScanReport, dataset: DatasetReport, column: ColumnOverview): unknown => {
    const { name, layout, findings, candidates, rowsRead } = column
    const flagsOf = (finding: Finding): string[] | null => {
      if (BARE_FIXES.includes(finding.kind)) return finding.fix && recipeToFlags(finding.fix)
      const flags = fixFlags(report, dataset, name, finding)
      return flags && flags.slice(flags[0] === '--column' ? 2 : 1)
    }
    return {
      name,
      layout,
      findings: findings.map((finding) => {
        const { kind, message, rows } = finding
        return { kind, severity: SEVERITIES[kind], message, rows, fix: flagsOf(finding) }
      }),
      candidates: candidates.map(({ layout, recipe }) => ({ layout, fix: recipeToFlags(recipe) })),
      dataset: dataset.name,
      rows: dataset.rows,
      rowsRead,
    }
  }
  return {
    columns: reports.flatMap((report) =>
      report.datasets.flatMap((dataset) => dataset.columns.map((column) => columnJson(report, dataset, column))),
    ),
    badColumns: reports
      .flatMap(({ datasets }) => datasets)
      .flatMap(({ name, badColumns }) => badColumns.map((bad) => ({ ...bad, dataset: name }))),
  }
}

interface Entry {
  kind: string
  isProblem: boolean
  lines: string[]
}

function entriesOf(report: ScanReport, dataset: DatasetReport): Entry[] {
  const columns = dataset.columns.flatMap((column) => {
    const { name, findings, candidates } = column
    const told = findings.map((finding) => {
      const flags = fixFlags(report, dataset, name, finding)
      const command = flags && shellCommand(flags)
      const fix =
        command && (command.length > LONGEST_FIX ? 'check --save-recipe, then convert --recipe' : `convert ${command}`)
      const heading = `${SEVERITIES[finding.kind]} (${finding.kind}) in ${name} of ${dataset.name}`
      const lines = [heading, `  ${finding.message}`, ...(fix ? [`  fix with ${fix}`] : [])]
      return { kind: finding.kind, isProblem: isProblem(finding), lines }
    })
    const doubt = [`note on ${name} of ${dataset.name}`, `  ${describeDoubt(column)}`]
    const offered = candidates.map(({ recipe }) => `    ${shellCommand(recipeToFlags(recipe))}`)
    return [
      ...told,
      ...(offered.length > 0 ? [{ kind: 'layout', isProblem: false, lines: [...doubt, ...offered] }] : []),
    ]
  })
  const bad = dataset.badColumns.map(({ name, error }) => [
    `problem: ${name} of ${dataset.name} cannot be read`,
    `  ${error}`,
  ])
  return [...bad.map((lines) => ({ kind: '', isProblem: true, lines })), ...columns]
}

/** One line for a data set. It names the layout that the values show only for a few columns of pictures. */
function describeDataset({ name, rows, columns }: DatasetReport): string {
  const read = columns.filter(({ isMissing }) => !isMissing)
  const pictures = read.flatMap(({ name: column, layout }) =>
    layout ? [`${column} shows ${formatShape(layout.shape, layout.dimNames)}, ${layout.dtype}`] : [],
  )
  const counts = `${name}: ${plural(rows, 'row')}, ${plural(read.length, 'column')}`
  return [counts, ...(read.length <= NOTES_OF_A_KIND ? pictures : [])].join('; ')
}

/** Lines on the problems, then the notes, then the data sets. */
export function checkText(reports: ScanReport[]): string[] {
  const entries = reports.flatMap((report) => report.datasets.flatMap((dataset) => entriesOf(report, dataset)))
  const counts = new Map<string, number>()
  const notes = entries.filter((entry) => {
    if (!entry.isProblem) counts.set(entry.kind, (counts.get(entry.kind) ?? 0) + 1)
    return !entry.isProblem && counts.get(entry.kind)! <= NOTES_OF_A_KIND
  })
  const more = [...counts]
    .filter(([, count]) => count > NOTES_OF_A_KIND)
    .map(([kind, count]) => `${plural(count - NOTES_OF_A_KIND, 'more note')} (${kind}); --json lists them all`)
  const datasets = reports.flatMap((report) => report.datasets.filter(({ error }) => !error).map(describeDataset))
  const paragraphs = [...entries.filter((entry) => entry.isProblem), ...notes].map(({ lines }) => lines)
  return [...paragraphs, more, datasets].filter((lines) => lines.length > 0).flatMap((lines) => [...lines, ''])
}
