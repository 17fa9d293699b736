import { shellCommand } from '../../core/codegen/shell.ts'
import { describeDoubt, type Finding, isProblem, SEVERITIES } from '../../core/doctor/finding.ts'
import { UserError } from '../../core/errors.ts'
import { recipeToFlags } from '../../core/recipe/flags.ts'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import type { Context } from '../../formats/context.ts'
import type { BadColumn } from '../../formats/encodings/column.ts'
import { checkColumn, type ColumnReport } from '../../jobs/scan/check.ts'
import type { Dataset, OpenOptions } from '../../dataset/dataset.ts'
import { openCollection } from '../../dataset/collection.ts'
import { openMember } from '../../dataset/open.ts'
import { findColumn } from '../../dataset/rows.ts'
import { listLocations } from '../locations.ts'
import { openSource } from '../open-source.ts'
import { openOptionsOf } from '../options.ts'
import { withContext } from '../run.ts'
import { print, printJson, printNote } from '../terminal.ts'

interface CheckOptions extends OpenOptions {
  column?: string
  sample?: number
  json?: boolean
}

interface Checked {
  dataset: string
  rows: number
  columns: ColumnReport[]
  badColumns: BadColumn[]
}

export async function check(targets: string[], options: CheckOptions): Promise<void> {
  const results: Checked[] = []
  for (const target of targets) results.push(...(await withContext((context) => checkTarget(target, options, context))))
  if (options.json) printJson(toJson(results))
  else print(results.flatMap(describe))
  const problems = results.flatMap(({ columns, badColumns }) => [
    ...columns.flatMap(({ findings }) => findings.filter(isProblem)),
    ...badColumns,
  ])
  const read = results.reduce((sum, { columns }) => sum + (columns.at(0)?.rowsRead ?? 0), 0)
  const rows = results.reduce((sum, result) => sum + result.rows, 0)
  const verdict = problems.length > 0 ? plural(problems.length, 'problem') : 'no problem'
  const summary = `Read ${formatCount(read)} of ${plural(rows, 'row')} and found ${verdict}.`
  if (options.json) printNote(summary)
  else print(summary)
  if (problems.length > 0) process.exitCode = 1
}

async function checkTarget(target: string, options: CheckOptions, context: Context): Promise<Checked[]> {
  const results: Checked[] = []
  const { members } = await openCollection(await listLocations(target), { openSource }, context)
  for (const member of members) {
    const dataset = await openMember(member, openOptionsOf(options), { openSource }, context)
    try {
      // In a folder of several data sets, a column need only be in some.
      const { columns, badColumns } = dataset.info
      const lacksColumn = options.column && ![...columns, ...badColumns].some(({ name }) => name === options.column)
      if (members.length === 1 || !lacksColumn) results.push(await checkDataset(dataset, options, context))
    } finally {
      await dataset.close()
    }
  }
  if (results.length === 0) throw new UserError(`No data set in ${target} has a tensor column "${options.column}"`)
  return results
}

async function checkDataset(dataset: Dataset, { column, sample }: CheckOptions, context: Context): Promise<Checked> {
  const { info } = dataset
  const columns: ColumnReport[] = []
  for (const { name } of column === undefined ? info.columns : [findColumn(info, column)]) {
    columns.push(await checkColumn(dataset, name, context, sample))
  }
  return { dataset: info.name, rows: info.rows, columns, badColumns: column === undefined ? info.badColumns : [] }
}

function toJson(results: Checked[]): unknown {
  const findingJson = ({ kind, message, rows, fix }: Finding): unknown => ({
    kind,
    severity: SEVERITIES[kind],
    message,
    rows,
    fix: fix && recipeToFlags(fix),
  })
  return {
    columns: results.flatMap(({ dataset, rows, columns }) =>
      columns.map(({ name, layout, findings, candidates, rowsRead }) => ({
        name,
        layout,
        findings: findings.map(findingJson),
        candidates: candidates.map(({ layout, recipe }) => ({ layout, fix: recipeToFlags(recipe) })),
        dataset,
        rows,
        rowsRead,
      })),
    ),
    badColumns: results.flatMap(({ dataset, badColumns }) => badColumns.map((bad) => ({ ...bad, dataset }))),
  }
}

function describeColumn(report: ColumnReport): string[] {
  const { name, layout, findings, candidates } = report
  const shows = layout ? `the values show ${formatShape(layout.shape, layout.dimNames)}, ${layout.dtype}` : 'no picture'
  return [
    `  ${name}: ${shows}`,
    ...findings.flatMap(({ kind, message, fix }) => [
      `    ${SEVERITIES[kind]} (${kind}): ${message}`,
      ...(fix ? [`      fix with convert ${shellCommand(['--column', name, ...recipeToFlags(fix)])}`] : []),
    ]),
    ...(candidates.length > 0 ? [`    ${describeDoubt(report)}`] : []),
    ...candidates.map(({ recipe }) => `      ${shellCommand(recipeToFlags(recipe))}`),
  ]
}

function describe({ dataset, columns, badColumns }: Checked): string[] {
  const lines = [
    ...columns.flatMap(describeColumn),
    ...badColumns.flatMap(({ name, error }) => [`  ${name}: cannot be read`, `    problem: ${error}`]),
  ]
  return [dataset, ...(lines.length > 0 ? lines : ['  no tensor column']), '']
}
