import { UserError } from '../../core/errors.ts'
import type { RowFigures } from '../../core/stats/row-figures.ts'
import type { Member } from '../../dataset/collection.ts'
import type { Dataset, DatasetInfo, OpenOptions, Reader } from '../../dataset/dataset.ts'
import { leftOutOf, leftOutWarnings } from '../../dataset/left-out.ts'
import { openMember } from '../../dataset/open.ts'
import { CONTAINERS } from '../../formats/containers.ts'
import { mainColumns } from '../../formats/encodings/column.ts'
import type { Context } from '../../formats/context.ts'
import { isBare, mergeEdits, type TypedEdit } from '../export/edit-flags.ts'
import type { ColumnEdit } from '../export/request.ts'
import type { Executor } from '../pool/executor.ts'
import { matchColumns, namedColumns } from '../rules/columns.ts'
import { withRecipes } from '../rules/view.ts'
import { readDeclarations } from './declared.ts'
import { type DatasetPass, referenceOf, reportOn } from './judge.ts'
import { passOver, type PassRequest } from './pass.ts'
import type { Depth } from './plan.ts'
import type { Reference } from './reference.ts'
import type { DatasetReport, ScanReport } from './report.ts'
import { rowsIn, spreadRanges } from './sample.ts'

/** It can be posted. */
export interface ScanRequest {
  members: Member[]
  options: OpenOptions
  depth: Depth
  /** Applied first. In a collection, a column need only be in some data sets; so too for `columns`. */
  edits?: TypedEdit[]
  /** Names or patterns. By default, every tensor column. */
  columns?: string[]
  /** At most this many rows, or about this many of the files' bytes, spread over each data set. */
  sample?: { rows?: number; bytes?: number }
}

/** Without an executor, the pass runs on the thread that calls it. */
export interface ScanHost extends Reader {
  executor?: Executor
}

export interface ScanHooks {
  /** Data sets that are open already, by their members' names. They are left open. */
  opened?: ReadonlyMap<string, Dataset>
  /** Stands in for the pass over one data set, for a caller that chooses the rows or has read some already. */
  pass?(dataset: string, request: PassRequest): Promise<void>
}

/** What a pass has gathered. It stays on the thread that ran it. */
export interface Scan {
  report(reference?: Reference): ScanReport
  figures(dataset: string, column: string): RowFigures | null
  asReference(): Reference
  /** The request's edits, with patterns and left-out columns worked out. */
  edits: ColumnEdit[]
}

function unopened({ name, config, split, size, clash }: Member): DatasetPass {
  const none = { files: [], columnNames: [], columns: [], badColumns: [], warnings: [], error: null }
  const report: DatasetReport = { name, config, split, rows: size?.rows ?? 0, ...none }
  return { report, clash, asked: new Map(), isNarrowed: false, isArrays: false, passes: new Map(), declarations: [] }
}

function sampleSize({ rows, bytes }: DatasetInfo, sample: ScanRequest['sample']): number {
  return Math.min(rows, sample?.rows ?? Infinity, Math.ceil((rows * (sample?.bytes ?? Infinity)) / bytes) || 0)
}

/** One pass over the columns of a collection's data sets, after their edits. `stats`, `check` and the page all use it. */
export async function scanCollection(
  request: ScanRequest,
  host: ScanHost,
  context: Context,
  hooks: ScanHooks = {},
): Promise<Scan> {
  const { members, options, depth, edits = [], columns, sample } = request
  const datasets = members.map(unopened)
  const scan: Scan = {
    report: (reference) => reportOn(datasets, reference),
    figures: (name, column) => datasets.find(({ report }) => report.name === name)?.passes.get(column)?.figures ?? null,
    asReference: () => referenceOf(datasets),
    edits: [],
  }
  const unmatched = new Set([...(columns ?? []), ...edits.map(({ column }) => column)])
  /** With one data set, a name that it lacks is an error that says what it has. */
  const find = (info: DatasetInfo, name: string | undefined): string[] => {
    if (members.length > 1 && namedColumns(info, name).length === 0) return []
    unmatched.delete(name)
    return matchColumns(info, name)
  }

  async function scanDataset(dataset: Dataset, own: DatasetPass): Promise<void> {
    const resolved = mergeEdits(
      edits.flatMap((edit) => find(dataset.info, edit.column).map((column) => ({ ...edit, column }))),
    )
    const changed = resolved.filter((edit) => !isBare(edit))
    scan.edits.push(...changed.filter(({ column }) => !scan.edits.some((known) => known.column === column)))
    const view = await withRecipes(dataset, changed, context)
    const { info, shards } = view
    const chosen = columns && new Set(columns.flatMap((name) => find(info, name)))
    const asked = chosen ? info.columns.filter(({ name }) => chosen.has(name)) : mainColumns(info.columns)
    // A sound checkpoint holds Python objects too, such as the arguments of its run.
    const objects = info.format === 'torch' && !chosen && asked.length > 0 ? leftOutOf(info) : []
    Object.assign(own.report, {
      rows: info.rows,
      files: shards.map(({ location: { name }, firstRow, rows }) => ({ name, firstRow, rows })),
      columnNames: info.columns
        .filter(({ name, partOf }) => partOf === undefined || chosen?.has(name))
        .map(({ name }) => name),
      badColumns: chosen ? [] : info.badColumns.filter((column) => !objects.includes(column)),
      warnings: [...info.warnings, ...leftOutWarnings(objects)],
    } satisfies Partial<DatasetReport>)
    own.asked = new Map(asked.map(({ name, dtype }) => [name, dtype]))
    own.isNarrowed = Boolean(chosen)
    own.isArrays = Boolean(CONTAINERS[info.format].arrays)
    // An export brings the side files in line with an edited column.
    const declarations = depth === 'statistics' ? [] : await readDeclarations(dataset, host, context)
    own.declarations = declarations.filter(({ column }) => !changed.some((edit) => edit.column === column))

    const ranges = spreadRanges(info.rows, sampleSize(info, sample))
    const total = rowsIn(ranges).count
    const place = members.length > 1 ? ` (${datasets.indexOf(own) + 1} of ${members.length})` : ''
    const label = `${depth === 'statistics' ? 'Measuring' : 'Checking'} ${own.report.name}${place}`
    let merged = 0
    const onMerged = (rows: number): void => {
      merged += rows
      context.onProgress?.({ label, done: Math.floor(merged / asked.length), total, unit: 'rows' })
    }
    const names = [...own.asked.keys()]
    const pass = { dataset: view, names, ranges, depth, passes: own.passes, onMerged }
    await (hooks.pass?.(own.report.name, pass) ?? passOver(pass, host.executor, context))
  }

  for (const [index, member] of members.entries()) {
    const opened = hooks.opened?.get(member.name)
    let dataset: Dataset | undefined
    try {
      dataset = opened ?? (await openMember(member, options, host, context))
      await scanDataset(dataset, datasets[index])
    } catch (error) {
      // One damaged data set should not hide what is known of the others.
      if (
        members.length === 1 ||
        !(error instanceof UserError || (error instanceof Error && error.name === 'UserError'))
      )
        throw error
      datasets[index].report.error = error.message
    } finally {
      if (!opened) await dataset?.close()
    }
  }
  const [lacking] = unmatched
  if (lacking !== undefined && datasets.every(({ report }) => !report.error))
    throw new UserError(`No data set has a tensor column "${lacking}"`)
  return scan
}
