import { type Exhibit, type Repair, repairsOf, type Shown } from '../../core/doctor/finding.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Picture } from '../../jobs/overview/exhibits.ts'
import type { Summary } from '../../jobs/overview/summary.ts'
import type { Fix } from '../../jobs/scan/repairs.ts'

/** A row without a fix and with it: the row that the finding shows, and drawn as it draws it, where the fix is for that one. */
export function beforeAndAfter({ report, shownRows }: Summary, { dataset, column, finding }: Fix): [Picture, Picture] {
  const { files, columns } = report.datasets.find(({ name }) => name === dataset)!
  const repairs = repairsOf(finding)
  const fileOf = (row: number): string => files.findLast(({ firstRow }) => firstRow <= row)!.name
  const repairOf = (row: number): Repair | undefined =>
    repairs.find((repair) => (repair.rows?.includes(row) ?? true) && (repair.files?.includes(fileOf(row)) ?? true))
  const isMended = (shown: Shown): boolean =>
    shown.dataset === dataset && shown.column === column && !!repairOf(shown.row)

  const exhibit: Partial<Exhibit> = finding.evidence?.findLast((own) => isMended(own.overlay ?? own)) ?? {}
  const likely = [
    exhibit.row,
    finding.example?.row,
    ...(shownRows.get(dataset)?.get(column) ?? []),
    repairs[0].rows?.[0],
  ]
  const row =
    [...likely, ...files.map(({ firstRow }) => firstRow)].find((own) => own !== undefined && repairOf(own)) ?? 0
  const isMask = columns.find(({ name }) => name === column)?.sort === 'mask'
  const through = (recipe?: Recipe): Picture => {
    const own = { dataset, column, row, recipe }
    return exhibit.overlay
      ? { ...own, column: exhibit.column!, recipe: exhibit.recipe, overlay: own }
      : { ...own, range: exhibit.range, isMask }
  }
  return [through(), through(repairOf(row)?.recipe)]
}
