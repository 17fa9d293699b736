import { formatFigure, normalizeCall } from '../../core/stats/statistics.ts'
import type { Figures } from '../../core/stats/moments.ts'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import type { TypedEdit } from '../../jobs/export/edit-flags.ts'
import type { ColumnOverview, DatasetReport, ScanReport } from '../../jobs/scan/report.ts'
import { reportTrouble, type ScanOptions, scanTarget } from '../scanning.ts'
import { print, printJson } from '../terminal.ts'

const SHAPES_LISTED = 3

export async function stats(target: string, typed: TypedEdit[], options: ScanOptions): Promise<void> {
  const report = (await scanTarget(target, typed, options, 'statistics')).report()
  if (options.json) printJson(toJson(report))
  else
    print(
      report.datasets
        .filter(({ error }) => !error)
        .flatMap(describe)
        .slice(0, -1),
    )
  reportTrouble(report)
}

function toJson({ datasets }: ScanReport): unknown {
  return {
    columns: datasets.flatMap(({ name: dataset, rows, columns }) =>
      columns.map(({ name, statistics: { dtype, ...figures } }) => ({ name, dataset, dtype, rows, ...figures })),
    ),
    badColumns: datasets.flatMap(({ name, badColumns }) => badColumns.map((bad) => ({ ...bad, dataset: name }))),
  }
}

function describeFigures({ min, max, mean, std }: Figures): string {
  return Object.entries({ min, max, mean, std })
    .map(([name, value]) => `${name} ${formatFigure(value, std).padEnd(10)}`)
    .join(' ')
    .trimEnd()
}

function describeColumn({ name, sort, statistics }: ColumnOverview): string[] {
  const { dtype, shapes, dimNames, channels, count, nan, infinite, nullRows, invalidRows } = statistics
  const listed = shapes.slice(0, SHAPES_LISTED).map(({ shape, rows }) => {
    const text = formatShape(shape, shape.length === dimNames?.length ? dimNames : null)
    return shapes.length > 1 ? `${text} (${plural(rows, 'row')})` : text
  })
  const facts = [
    dtype,
    ...listed,
    shapes.length > SHAPES_LISTED && plural(shapes.length - SHAPES_LISTED, 'other shape'),
    nullRows > 0 && plural(nullRows, 'null row'),
    invalidRows > 0 && plural(invalidRows, 'invalid row'),
    nan > 0 && `${formatCount(nan)} NaN`,
    infinite > 0 && `${formatCount(infinite)} infinite`,
    count === 0 && 'no finite value',
  ]
  const call = sort !== 'mask' && normalizeCall(statistics)
  // Each element of a one-row vector, such as a bias, would be a line of its own.
  const own =
    channels && channels.length > 1 && (call || shapes[0].shape.length === 1) && count > channels.length ? channels : []
  return [
    `  ${name}: ${facts.filter(Boolean).join(', ')}`,
    ...(count > 0 ? [`    ${'all'.padEnd(4)}${describeFigures(statistics)}`] : []),
    ...own.map((figures, channel) => `    ${String(channel).padEnd(4)}${describeFigures(figures)}`),
    ...(call ? [`    ${call.code}${call.isDivided ? '  # after ToTensor(), which divides by 255' : ''}`] : []),
  ]
}

function describe({ name, rows, columns, columnNames, badColumns }: DatasetReport): string[] {
  const read = columns.at(0)?.rowsRead ?? rows
  return [
    `${name}: ${read < rows ? `a sample of ${formatCount(read)} of ` : ''}${plural(rows, 'row')}`,
    ...columns.flatMap(describeColumn),
    ...badColumns.map((bad) => `  ${bad.name}: cannot be read. ${bad.error}`),
    ...(columnNames.length + badColumns.length === 0 ? ['  no tensor column'] : []),
    '',
  ]
}
