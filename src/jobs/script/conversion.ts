import { byteLengthOf } from '../../core/tensor/tensor.ts'
import { fieldAt } from '../../formats/arrow/types.ts'
import type { Context } from '../../formats/context.ts'
import type { Table } from '../../formats/table.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { Dataset, OpenFile } from '../../dataset/dataset.ts'
import { arrange, type Origin } from '../export/arrange.ts'
import { BATCH_BYTES } from '../../dataset/batches.ts'
import type { ExportPlan } from '../export/plan.ts'
import type { RowSelection } from '../../dataset/selection.ts'
import { sampleLayout } from '../export/sample.ts'
import { columnCode, type ColumnSource, namesOf } from './column.ts'
import { fileReader, tableWriter } from './containers.ts'
import { bound, call, type Code, code, dict, tuple, type Value } from './literal.ts'
import { metadataCode } from './metadata.ts'
import { cannotScript } from './refusal.ts'
import { columnSteps, type Recipes } from './steps.ts'

/** A script holds each row of a batch as an object of its own. */
const MOST_BATCH_ROWS = 2 ** 14

export type ConversionFields = Record<string, Value | undefined>

/** The arguments of the script's `Conversion`, other than which files it is for. */
export async function conversionFields(
  dataset: Dataset,
  { spec, rows }: ExportPlan,
  { recipes, toFolder }: { recipes: Recipes; toFolder: boolean },
  context: Context,
): Promise<ConversionFields> {
  if (spec.named) throw cannotScript(`write ${TARGETS[spec.target].suffixes[0]} files`)
  if (dataset.shards[0].location.bundle?.of === 'arrays') throw cannotScript('read a sharded model')
  const file = await dataset.shards[0].open(context)
  const { table } = file
  const { schema, origins, changes } = arrange(file, spec)
  const sources: ColumnSource[] = []
  const columns: Code[] = []
  const isNpy = spec.target === 'npy'
  for (const plan of spec.columns) {
    const column = file.columns.find(({ name }) => name === plan.name)!
    const info = dataset.info.columns.find(({ name }) => name === plan.name)!
    const sample = await sampleLayout(dataset, info, (plan.rules.at(0) ?? plan).recipe, rows, context)
    const { steps, ruled } = await columnSteps(dataset, plan, sample, recipes, context)
    const source = { table, column, plan, sample, ruled }
    sources.push(source)
    columns.push(columnCode(source, steps, isNpy && toFolder))
  }
  const numbersRows = spec.columns.some(({ rules }) => rules.some(({ numbered }) => numbered))
  const drop = changes.columns.filter(({ written }) => !written).map(({ names }) => tuple(names))
  const respelled = respelledPaths(table, origins)
  const stacks = !toFolder || dataset.info.format !== 'npy' || dataset.info.rowsAxis === 'on'
  return {
    read: fileReader(table, dataset.options),
    write: isNpy ? bound('write_npy', { stack: stacks && undefined }) : tableWriter(spec, schema.fields),
    batch_rows: await batchRows(file, sources, context),
    rows: rowsCode(rows, dataset.info.rows),
    shard_rows: numbersRows ? dataset.shards.map((shard) => shard.rows) : undefined,
    columns,
    drop: drop.length > 0 && !isNpy ? drop : undefined,
    adjust_fields: respelled.length > 0 ? dict(respelled.map((path) => [path, code('in_specified_form')])) : undefined,
    adjust_metadata: isNpy ? undefined : metadataCode(table.schema, changes),
  }
}

export function conversionCode(fields: ConversionFields): Code {
  return call('Conversion', fields)
}

/** The tensor columns that are only copied, but whose metadata is spelled anew. */
function respelledPaths(table: Table, origins: Origin[]): Code[] {
  return origins.flatMap(({ field, path, converted, children }) => {
    if (children) return respelledPaths(table, children)
    return converted || field === fieldAt(table.schema, path) ? [] : [tuple(namesOf(table.schema, path))]
  })
}

function rowsCode(rows: RowSelection, total: number): Value | undefined {
  if (rows.count === total) return undefined
  if (rows.count === 0) return []
  const [first, last] = [rows.at(0), rows.at(rows.count - 1)]
  const step = rows.count > 1 ? rows.at(1) - first : 1
  for (let index = 2; index < rows.count; index++)
    if (rows.at(index) !== first + index * step) return Array.from({ length: rows.count }, (_, at) => rows.at(at))
  return call('range', {}, first, last + 1, ...(step > 1 ? [step] : []))
}

/** A power of two, so that the splits of a data set come to the same number. */
async function batchRows({ table }: OpenFile, sources: ColumnSource[], context: Context): Promise<number> {
  let bytes = sources.reduce((sum, { plan, sample }) => sum + byteLengthOf(sample) * Math.max(1, plan.growth), 1)
  for (const index of table.schema.fields.keys())
    if (table.rows > 0 && !table.unreadable.has(index)) bytes += (await table.weigh([index], 0, context)).bytesPerRow
  return Math.min(MOST_BATCH_ROWS, 2 ** Math.max(0, Math.round(Math.log2(BATCH_BYTES / bytes))))
}
