import type { Exhibit, Finding } from '../../core/doctor/finding.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Picture } from '../../jobs/overview/exhibits.ts'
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

/** Whether a finding lists rows, and some were not read. */
export function mayBeMore({ dataset, column, finding }: Found): boolean {
  return finding.rows !== null && column.rowsRead < dataset.rows
}

/** The pictures that show a finding. `usualRows` stand in where it is about no row in particular. */
export function exhibitsOf(dataset: string, column: string, finding: Finding, usualRows: number[]): Exhibit[] {
  const { evidence, example, rows } = finding
  const plain = (row: number, caption = `Row ${formatCount(row)}`): Exhibit => ({ caption, dataset, column, row })
  if (evidence) return evidence
  if (!example) return (rows ?? usualRows).slice(0, ROWS_SHOWN).map((row) => plain(row))
  if (!isEmptyRecipe(example.recipe))
    return [plain(example.row, 'As declared'), { ...plain(example.row, 'As found'), recipe: example.recipe }]
  // Nothing reads it better, so it stands beside a row that is as it should be.
  const usual = usualRows.filter((row) => !rows?.includes(row)).slice(0, 1)
  return [...usual.map((row) => plain(row, 'One of the rest')), plain(example.row)]
}

/** Whether the pictures may differ in shape or dtype, and then perhaps in nothing that can be seen. */
export function differInLayout(pictures: Picture[]): boolean {
  return pictures.some(({ recipe, overlay }) => !overlay && (recipe?.to ?? recipe?.take ?? recipe?.cast) !== undefined)
}
