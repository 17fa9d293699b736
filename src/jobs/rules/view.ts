import { UserError } from '../../core/errors.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Dataset, OpenFile } from '../../dataset/dataset.ts'
import { findColumn } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnInfo, TensorColumn } from '../../formats/encodings/column.ts'
import { shapesOfRuns } from '../../formats/encodings/table-column.ts'
import type { ColumnEdit } from '../export/request.ts'
import { applyRules, type BoundRule, touchedRanges } from './apply.ts'
import { bindRules } from './bind.ts'
import { declaredAfter, type Outcome, outcomeOf } from './declared.ts'
import { groupsWithin, samplesOf } from './samples.ts'

/** One column's rules in one data set, as plain JSON. */
export interface RuledColumn {
  /** What the column declares afterwards. */
  info: ColumnInfo
  rules: BoundRule[]
  growth: number
  /** Why a rule fits none of its rows, where the column's type is enough to tell. */
  error: string | null
}

/** A data set whose tensor columns are read after their rules. Its tables are the files' own. */
export interface DatasetView extends Dataset {
  rules: RuledColumn[]
}

/** The rows after their rules, ready for each column's plain recipe. Edits of columns that it lacks are passed over. */
export async function withRules(dataset: Dataset, edits: ColumnEdit[], context: Context): Promise<DatasetView> {
  return viewOf(dataset, await ruleColumns(dataset, edits, false, context))
}

/** The rows as an export would write them: after the rules and the plain recipe. */
export async function withRecipes(dataset: Dataset, edits: ColumnEdit[], context: Context): Promise<DatasetView> {
  const columns = await ruleColumns(dataset, edits, true, context)
  for (const { error } of columns) if (error) throw new UserError(error)
  return viewOf(dataset, columns)
}

async function ruleColumns(
  dataset: Dataset,
  edits: ColumnEdit[],
  withPlain: boolean,
  context: Context,
): Promise<RuledColumn[]> {
  const columns: RuledColumn[] = []
  for (const edit of edits) {
    if (!dataset.info.columns.some(({ name }) => name === edit.column)) continue
    const rules = await bindRules(dataset, edit, context)
    if (withPlain && !isEmptyRecipe(edit.recipe))
      rules.push({
        index: null,
        recipe: edit.recipe,
        ranges: [0, dataset.info.rows],
        whole: true,
        numbered: false,
        flat: false,
      })
    if (rules.length > 0) columns.push(await ruleColumn(dataset, edit.column, rules, context))
  }
  return columns
}

async function ruleColumn(dataset: Dataset, name: string, rules: BoundRule[], context: Context): Promise<RuledColumn> {
  const outcomes: (Outcome | string)[] = []
  let error: string | null = null
  for (const { column, rules: own, row, layout } of await samplesOf(dataset, name, rules, context)) {
    const outcome = outcomeOf(column, layout, own)
    if (typeof outcome === 'string' && column.shape) error ??= `Column "${name}", row ${formatCount(row)}: ${outcome}`
    outcomes.push(outcome)
  }
  const growth = outcomes.reduce((most, each) => (typeof each === 'string' ? most : Math.max(most, each.growth)), 1)
  return { info: declaredAfter(findColumn(dataset.info, name), outcomes), rules, growth, error }
}

function viewOf(dataset: Dataset, rules: RuledColumn[]): DatasetView {
  if (rules.length === 0) return { ...dataset, rules }
  const after = new Map(rules.map(({ info }) => [info.name, info]))
  const columns = dataset.info.columns.map((column) => after.get(column.name) ?? column)
  const files = new WeakMap<OpenFile, OpenFile>()
  const shards = dataset.shards.map((shard) => ({
    ...shard,
    async open(context: Context): Promise<OpenFile> {
      const file = await shard.open(context)
      if (!files.has(file)) files.set(file, fileWithRules(file, rules, shard.firstRow))
      return files.get(file)!
    },
  }))
  return { ...dataset, info: { ...dataset.info, columns }, shards, rules }
}

/** One shard of a view, for a worker that has opened the file itself. `firstRow` is that of the shard. */
export function fileWithRules(file: OpenFile, ruled: RuledColumn[], firstRow: number): OpenFile {
  const byName = new Map(ruled.map((column) => [column.info.name, column]))
  const columns = file.columns.map((column) =>
    byName.has(column.name) ? columnWithRules(column, byName.get(column.name)!, firstRow, file.table.rows) : column,
  )
  return { ...file, columns }
}

function columnWithRules(column: TensorColumn, ruled: RuledColumn, firstRow: number, rows: number): TensorColumn {
  const { info, rules, growth } = ruled
  const { shape } = column
  const groups = shape && groupsWithin(rules, firstRow, firstRow + rows)
  const outcomes = groups?.map((group) => outcomeOf(column, { ...column, shape: shape! }, group.rules))
  const read: TensorColumn['read'] = async (start, end, context) =>
    applyRules(await column.read(start, end, context), firstRow + start, rules, context.allocate)
  return {
    ...(outcomes ? declaredAfter(column, outcomes) : { ...column, ...info }),
    read,
    async weigh(row, context, until) {
      const { end, bytesPerRow } = await column.weigh(row, context, until)
      return { end, bytesPerRow: bytesPerRow * growth }
    },
    async readShapes(start, end, context) {
      const isTouched = touchedRanges(rules, firstRow + start, firstRow + end).length > 0
      return isTouched ? shapesOfRuns(await read(start, end, context)) : column.readShapes(start, end, context)
    },
  }
}
