import { group } from 'd3-array'
import { type Finding, isProblem } from '../../core/doctor/finding.ts'
import { logicalLayout } from '../../core/stats/tally.ts'
import { formatShape } from '../../core/text/format.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import type { Summary } from '../../jobs/overview/summary.ts'
import type { ColumnOverview, DatasetReport } from '../../jobs/scan/report.ts'

/** One column of one split. */
export interface Entry {
  dataset: DatasetReport
  info: ColumnInfo
  /** Null until some of its rows have been read. */
  read: ColumnOverview | null
}

export function entriesOf({ report, declared }: Summary): Entry[] {
  const isTraining = ({ split }: DatasetReport): number => Number(split?.startsWith('train') ?? false)
  return report.datasets
    .toSorted((a, b) => isTraining(b) - isTraining(a))
    .flatMap((dataset) => {
      const read = new Map(dataset.columns.map((column) => [column.name, column.rowsRead > 0 ? column : null]))
      return (declared.get(dataset.name) ?? []).map((info) => ({ dataset, info, read: read.get(info.name) ?? null }))
    })
}

export const findingsOf = (entries: Entry[]): Finding[] => entries.flatMap(({ read }) => read?.findings ?? [])

export const hasProblem = (entries: Entry[]): boolean => findingsOf(entries).some(isProblem)

/** Each column with its splits, the training one first. Configs may mean different things by one name, so they stay apart. */
export function byColumn(entries: Entry[]): Entry[][] {
  return [...group(entries, ({ dataset, info }) => JSON.stringify([dataset.config, info.name])).values()]
}

/** Logical. Where the rows differ, the commonest. */
export function shapeText({ info, read }: Entry): string {
  const seen = read?.statistics.shapes.at(0)
  if (seen) return formatShape(seen.shape, read!.statistics.dimNames)
  if (!info.shape) return 'shape by row'
  const { shape, dimNames } = logicalLayout({ ...info, shape: info.shape })
  return formatShape(shape, dimNames)
}
