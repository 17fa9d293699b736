import { isProblem } from '../../core/doctor/finding.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import type { ColumnOverview, DatasetReport, ScanReport } from './report.ts'

export interface Verdict {
  /** `sound` only if every row of every column was read and had something to judge; `nothing` if none had. */
  tone: 'problems' | 'sound' | 'partial' | 'nothing'
  problems: number
  text: string
}

const COLUMNS_NAMED = 3

const total = <T>(items: T[], count: (item: T) => number): number => items.reduce((sum, item) => sum + count(item), 0)

const isBlank = ({ rowsRead, blankRows }: ColumnOverview): boolean => rowsRead === blankRows

/** The rows that were read in every column that was read at all. */
function rowsRead({ columns }: DatasetReport): number {
  const counts = columns.filter(({ isMissing }) => !isMissing).map((column) => column.rowsRead)
  return counts.length === 0 ? 0 : counts.reduce((a, b) => Math.min(a, b))
}

function hasUnread(dataset: DatasetReport): boolean {
  const { error, rows, columns, columnNames, isUncounted } = dataset
  if (!error && isUncounted) return true
  return (
    !error && rows > 0 && columnNames.length > 0 && (rowsRead(dataset) < rows || columns.length < columnNames.length)
  )
}

function named(names: string[]): string {
  const more = names.length > COLUMNS_NAMED ? ` and ${formatCount(names.length - COLUMNS_NAMED)} more` : ''
  return names.slice(0, COLUMNS_NAMED).join(', ') + more
}

/** Sentences on the data sets and columns of which nothing can be said. */
function gapsIn(datasets: DatasetReport[]): string[] {
  const about = (items: string[], one: string, many: string): string[] =>
    items.length === 0 ? [] : [`${named(items)} ${items.length === 1 ? one : many}.`]
  const namesOf = (test: (dataset: DatasetReport) => unknown): string[] => datasets.filter(test).map(({ name }) => name)
  const blank = datasets.flatMap(({ name, columns }) =>
    columns
      .filter((column) => column.rowsRead > 0 && isBlank(column))
      .map((column) => `"${column.name}"${datasets.length > 1 ? ` of ${name}` : ''}`),
  )
  const isBare = ({ error, rows, columnNames, badColumns }: DatasetReport): boolean =>
    !error && rows > 0 && columnNames.length + badColumns.length === 0
  return [
    ...about(
      namesOf(({ error }) => error),
      'could not be read',
      'could not be read',
    ),
    ...about(
      namesOf(({ error, isUncounted }) => !error && isUncounted),
      'has not been opened',
      'have not been opened',
    ),
    ...about(
      namesOf(({ error, rows, isUncounted }) => !error && !isUncounted && rows === 0),
      'has no rows',
      'have no rows',
    ),
    ...about(namesOf(isBare), 'has no tensor column', 'have no tensor column'),
    ...about(blank, 'showed only null or constant rows', 'showed only null or constant rows'),
  ]
}

/** What was found, and what that covers, in the same words for the page and the terminal. */
export function verdictOf({ datasets }: ScanReport): Verdict {
  const columns = datasets.flatMap((dataset) => dataset.columns)
  const problems =
    total(columns, ({ findings }) => findings.filter(isProblem).length) +
    total(datasets, ({ badColumns }) => badColumns.length)
  const gaps = gapsIn(datasets)
  if (problems === 0 && columns.every(isBlank) && !datasets.some(hasUnread))
    return { tone: 'nothing', problems, text: ['There was nothing to check.', ...gaps].join(' ') }

  const rows = total(datasets, (dataset) => dataset.rows)
  const read = total(datasets, rowsRead)
  const allColumns = total(datasets, ({ columnNames }) => columnNames.length)
  const readColumns = columns.filter(({ isMissing }) => !isMissing).length
  const isWhole = read === rows && readColumns === allColumns
  const where = readColumns < allColumns ? `, in ${formatCount(readColumns)} of ${plural(allColumns, 'column')},` : ''
  const found = problems > 0 ? plural(problems, 'problem') : `no problem${isWhole ? '' : ' in those'}`
  const text = [`Read ${formatCount(read)} of ${plural(rows, 'row')}${where} and found ${found}.`, ...gaps].join(' ')
  const isSound = isWhole && gaps.length === 0 && datasets.every(({ warnings }) => warnings.length === 0)
  return { tone: problems > 0 ? 'problems' : isSound ? 'sound' : 'partial', problems, text }
}
