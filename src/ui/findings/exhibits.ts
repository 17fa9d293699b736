import type { Exhibit, Finding } from '../../core/doctor/finding.ts'
import { formatCount } from '../../core/text/format.ts'
import type { ColumnOverview, DatasetReport, ScanReport } from '../../jobs/scan/report.ts'

const ROWS_SHOWN = 3

/** A finding, and where it was found. */
export interface Found {
  dataset: DatasetReport
  column: ColumnOverview
  finding: Finding
}

export function allFound({ datasets }: ScanReport): Found[] {
  return datasets.flatMap((dataset) =>
    dataset.columns.flatMap((column) => column.findings.map((finding) => ({ dataset, column, finding }))),
  )
}

/** The pictures that show a finding. `usualRows` stand in where it is about no row in particular. */
export function exhibitsOf(dataset: string, column: string, finding: Finding, usualRows: number[]): Exhibit[] {
  const { evidence, example, rows } = finding
  if (evidence) return evidence
  if (!example)
    return (rows ?? usualRows)
      .slice(0, ROWS_SHOWN)
      .map((row) => ({ caption: `Row ${formatCount(row)}`, dataset, column, row }))
  return [
    { caption: 'As declared', dataset, column, row: example.row },
    { caption: 'As found', dataset, column, ...example },
  ]
}

/** A split's name where that tells it from the others, and otherwise its files'. */
export function labelOf(
  name: string,
  datasets: { name: string; config: string | null; split: string | null }[],
): string {
  const own = datasets.find((dataset) => dataset.name === name)
  const alike = datasets.filter(({ config, split }) => config === own?.config && split === own.split)
  if (!own?.split || alike.length > 1) return name
  return datasets.some(({ config }) => config !== own.config) ? `${own.config} / ${own.split}` : own.split
}
