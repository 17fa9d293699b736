import { group } from 'd3-array'
import { type Finding, type FindingKind, isProblem, repairsOf } from '../../core/doctor/finding.ts'
import { countRows, rangesOfRows, type RowRanges, subtract } from '../../core/recipe/ranges.ts'
import { type Fix, fixOf } from '../../jobs/scan/repairs.ts'
import type { ScanReport } from '../../jobs/scan/report.ts'
import type { DatasetState } from './dataset.ts'
import type { Edited } from './edited.ts'
import { leftOutOf, setLeftOut } from './left-out.ts'

/** One thing that can be done about a finding. With neither a fix nor rows, nothing can. */
export interface Proposal {
  /** The same for the same proposal in a later report. */
  key: string
  dataset: string
  column: string
  finding: Finding
  fix: Fix | null
  /** Rows that no recipe mends, and that can be left out. */
  rows: RowRanges
}

/** Notes about rows that are of no use to a model. */
const SPARE_ROWS: FindingKind[] = ['duplicate-rows', 'constant-rows']

/** The rows of a finding that its fix, if it has one, does not reach. None where that would leave nothing of `total` rows. */
export function unmendedRows(finding: Finding, total: number): RowRanges {
  const repairs = repairsOf(finding)
  const isWanted = isProblem(finding) || SPARE_ROWS.includes(finding.kind)
  if (!finding.rows || !isWanted || repairs.some(({ rows }) => !rows)) return []
  const unmended = subtract(rangesOfRows(finding.rows), rangesOfRows(repairs.flatMap(({ rows }) => rows!)))
  return countRows(unmended) < total ? unmended : []
}

/** In the order in which the fixes apply. Rows go in all columns at once, so leaving them out is offered once. */
export function proposalsOf(report: ScanReport): Proposal[] {
  const all = report.datasets.flatMap((dataset) =>
    dataset.columns.flatMap(({ name: column, findings }) =>
      findings.flatMap((finding) => {
        const fix = fixOf(report, dataset, column, finding)
        const rows = unmendedRows(finding, dataset.rows)
        const proposal = (fix: Fix | null, rows: RowRanges): Proposal => {
          const key = JSON.stringify([
            dataset.name,
            rows.length === 0 && column,
            finding.kind,
            finding.title,
            fix?.rules,
            rows,
          ])
          return { key, dataset: dataset.name, column, finding, fix, rows }
        }
        const isHopeless = !fix && isProblem(finding)
        return [...(fix ? [proposal(fix, [])] : []), ...(rows.length > 0 || isHopeless ? [proposal(null, rows)] : [])]
      }),
    ),
  )
  return Array.from(group(all, ({ key }) => key).values(), ([first]) => first)
}

/** Whether it is ticked at first. A note's fix is a matter of taste, and leaving rows out is for the user to choose. */
export function isProposed({ fix, finding }: Proposal): boolean {
  return fix !== null && isProblem(finding)
}

export function isLeftOut(edited: Edited, { dataset, rows }: Proposal): boolean {
  return rows.length > 0 && subtract(rows, leftOutOf(edited, dataset)).length === 0
}

/** Applies the fixes and leaves out the rows, as one step. Does nothing where the edits have changed since the report. */
export async function repair(dataset: DatasetState, ticked: Proposal[], wholeEpisodes = false): Promise<boolean> {
  const { edits, scan, findings, call, runTask } = dataset
  const { result } = scan.getState()
  let leaving: Pick<Proposal, 'dataset' | 'rows'>[] | undefined = ticked.filter(({ rows }) => rows.length > 0)
  if (wholeEpisodes && leaving.length > 0) {
    const lists = leaving.map(({ dataset: member, rows }) => ({ member, rows }))
    const found = await runTask('Finding the episodes', (context) =>
      call('wholeEpisodes', { scan: scan.id, lists }, context),
    )
    leaving = found?.map((rows, at) => ({ dataset: lists[at].member, rows }))
  }
  if (!leaving || scan.getState().isStale || scan.getState().result?.edits !== result?.edits) return false
  edits.asOneStep(() => {
    findings.applyFixes(ticked.flatMap(({ fix }) => fix ?? []))
    for (const { dataset: name, rows } of leaving) setLeftOut(edits, name, rows, true)
  })
  return true
}
