import { problemsFirst } from '../../core/doctor/finding.ts'
import { judgeColumn, type Judged } from '../../core/doctor/whole/column.ts'
import { judgeFamily } from '../../core/doctor/whole/family.ts'
import { onFlatRows } from '../../core/doctor/whole/flat.ts'
import { misaligned } from '../../core/doctor/whole/misaligned.ts'
import { againstReference, unlikeReference } from '../../core/doctor/whole/reference.ts'
import { groupBy } from '../../core/doctor/whole/scanned.ts'
import { statisticsOf } from '../../core/stats/statistics.ts'
import { emptyTally } from '../../core/stats/tally.ts'
import type { DType } from '../../core/tensor/dtype.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { familyOf, splitsOf } from '../../dataset/shards/names.ts'
import type { ColumnPass } from './column-pass.ts'
import { type Declaration, metadataMismatch } from './declared.ts'
import { counterpart, type Reference } from './reference.ts'
import type { ColumnOverview, DatasetReport, ScanReport } from './report.ts'

/** One data set, as far as the pass has come. */
export interface DatasetPass {
  /** Without `columns`, which are worked out from the rest. */
  report: DatasetReport
  /** Why it is not read together with the other shards of its data set. */
  clash?: string
  /** The columns that were asked for, with the dtypes that they declare. */
  asked: Map<string, DType>
  /** Whether others were left out on purpose. */
  isNarrowed: boolean
  /** Set for a file of arrays, where a column's name says little of what it holds. */
  isArrays: boolean
  passes: Map<string, ColumnPass>
  declarations: Declaration[]
}

/** The same for data sets that are parts of one whole: splits of one config, or files that are named alike. */
function kinOf({ report: { config, split, files }, isArrays }: DatasetPass, haveSplits: boolean): string {
  const path = (files.at(0)?.name ?? '').toLowerCase()
  const stem = splitsOf(path)
    .split(',')
    .reduce((rest, word) => rest.replaceAll(word, ''), path)
  const pattern = `${stem.replace(/[^/]*$/, '')}${familyOf(stem)}`
  const isSplit = !isArrays && (split !== null || (haveSplits && config === null))
  return JSON.stringify([config, isSplit ? '' : pattern])
}

function judgeDataset({ report, asked, passes, declarations }: DatasetPass): Map<string, Judged> {
  const judged = new Map<string, Judged>()
  for (const [name, { task, parts, figures, rows, outlines, tally }] of passes) {
    if (!task.standard || !asked.has(name)) continue
    const own = judgeColumn({ dataset: report.name, name, standard: task.standard, parts, figures }, rows)
    if (outlines.length > 0 && own.profile) {
      const scrambled = [name, ...task.partners].flatMap((column) => passes.get(column)!.rows.odd.map(({ row }) => row))
      const partners = outlines.map((one) => ({ ...one, standard: passes.get(one.picture)!.task.standard! }))
      own.findings.push(...misaligned(own.column, own.profile, partners, new Set(scrambled)))
    }
    const declared = declarations.find(({ column }) => column === name)
    if (declared) own.findings.push(...metadataMismatch(declared, tally))
    judged.set(name, own)
  }
  return judged
}

export function judgeAll(datasets: DatasetPass[]): Map<string, Judged>[] {
  const judged = datasets.map(judgeDataset)
  const haveSplits = datasets.some(({ report }) => report.split !== null)
  const isTraining = ({ report }: DatasetPass): number => Number(report.split?.startsWith('train') ?? false)
  const members = datasets
    .map((dataset, index) => ({ dataset, index }))
    .sort((a, b) => isTraining(b.dataset) - isTraining(a.dataset))
  for (const kin of groupBy(members, ({ dataset }) => kinOf(dataset, haveSplits))) {
    const columns = kin.flatMap(({ index }) => [...judged[index].values()])
    for (const family of groupBy(columns, ({ column }) => column.name)) judgeFamily(family)
  }
  return judged
}

function overviewOf(name: string, dtype: DType, pass: ColumnPass | null, judged?: Judged): ColumnOverview {
  const tally = pass?.tally ?? emptyTally()
  const empty = [...tally.layouts.values()].filter(({ shape }) => elementCount(shape) === 0)
  return {
    name,
    rowsRead: tally.rows,
    layout: judged?.layout ?? null,
    findings: judged?.findings ?? [],
    candidates: judged?.candidates ?? [],
    sort: pass?.task.standard?.sort ?? 'other',
    statistics: statisticsOf(tally, dtype),
    blankRows: empty.reduce((count, { rows }) => count + rows, tally.nullRows + (pass?.rows.constant.length ?? 0)),
    isMissing: pass === null,
    histograms: pass?.histograms ?? [],
    meanPicture: pass?.meanPicture ?? null,
  }
}

/** Judges what has been read so far. */
export function reportOn(datasets: DatasetPass[], reference?: Reference): ScanReport {
  const judged = judgeAll(datasets)
  const reports = datasets.map(({ report, asked, isNarrowed, passes }, index) => {
    const expected = new Map(
      (reference && !report.error ? counterpart(reference, report) : []).map((one) => [one.name, one]),
    )
    const columns = [...asked]
      .filter(([name]) => passes.has(name))
      .map(([name, dtype]) => {
        const own = judged[index].get(name)
        const overview = overviewOf(name, dtype, passes.get(name)!, own)
        const unlike = own && expected.has(name) ? againstReference(own, overview.statistics, expected.get(name)!) : []
        const findings = own ? [...own.findings, ...unlike].map((one) => onFlatRows(one, own.column.standard)) : []
        return { ...overview, findings: problemsFirst(findings) }
      })
    const present = new Set(report.columnNames)
    const missing = [...expected.values()].filter(({ name }) => !isNarrowed && !present.has(name))
    const findings = [unlikeReference('The reference has this tensor column, and the data does not.')]
    const lacking = missing.map(({ name, profile }) => ({
      ...overviewOf(name, profile?.dtype ?? 'uint8', null),
      findings,
    }))
    return { ...report, columns: [...columns, ...lacking] }
  })
  // Shards that cannot be read together are never passed in silence.
  for (const [index, { clash }] of datasets.entries()) {
    const kin = reports.filter((_, other) => clash && datasets[other].clash === clash)
    const isTold = kin.some(({ columns }) =>
      columns.some(({ findings }) => findings.some(({ kind }) => kind === 'parts-differ')),
    )
    if (kin[0] === reports[index] && !isTold) reports[index].error ??= clash!
  }
  return { datasets: reports }
}

/** The scanned data sets as a reference for others. */
export function referenceOf(datasets: DatasetPass[]): Reference {
  const judged = judgeAll(datasets)
  return datasets.map(({ report: { name, rows }, asked, passes }, index) => ({
    name,
    rows,
    columns: Array.from(asked, ([column, dtype]) => {
      const { nan, infinite, nullRows } = statisticsOf(passes.get(column)!.tally, dtype)
      return { name: column, nan, infinite, nullRows, profile: judged[index].get(column)!.profile }
    }),
  }))
}
