import { type Field, Schema } from 'apache-arrow'
import { castBytes } from '../../../core/tensor/cast.ts'
import { bytesOf } from '../../../core/tensor/dtype.ts'
import { identity } from '../../../core/tensor/permutation.ts'
import type { ArrayData } from '../../../formats/arrow/array.ts'
import { cellValue } from '../../../formats/arrow/cell-value.ts'
import { concatBytes } from '../../../formats/arrow/concat.ts'
import { takeRows } from '../../../formats/arrow/take.ts'
import { openTable } from '../../../formats/containers.ts'
import type { Context } from '../../../formats/context.ts'
import { listItem } from '../../../formats/encodings/storage.ts'
import { OUTPUTS } from '../../../formats/outputs/index.ts'
import type { OutputLayout, OutputRun } from '../../../formats/outputs/output.ts'
import type { ColumnChange } from '../../../formats/sidecars/change.ts'
import { updatedSchemaMetadata } from '../../../formats/sidecars/schema-metadata.ts'
import { memorySource } from '../../../formats/sources/source.ts'
import { createWriter } from '../../../formats/writers/create.ts'
import { EPISODE_FIELD } from '../episode-field.ts'
import { madeFile } from '../folder/files.ts'
import type { FolderFile } from '../folder/part.ts'
import { readWhole, type Side } from '../folder/side-file.ts'
import { mapIntegers, renumbered } from '../renumber.ts'
import type { Figure } from './figures.ts'
import { changesEpisodes, fateOf, measure } from './measure.ts'
import { changesAnything } from './metadata.ts'
import { isLeftOut, type Robot } from './robot.ts'

const STATISTIC = /^stats\/(.*)\/([^/]*)$/

/** Version 3's meta/episodes/…/….parquet: a row for each episode, with its frames' range and its statistics. */
export function followEpisodeTable({ location, openSource }: Side, robot: Robot): FolderFile | undefined {
  if (!changesAnything(robot)) return undefined
  return madeFile(location, async (context) =>
    updatedTable(await readWhole(location, openSource, context), robot, context),
  )
}

async function updatedTable(bytes: Uint8Array, robot: Robot, context: Context): Promise<Uint8Array> {
  const table = await openTable(memorySource(bytes), {}, context)
  const { fields, metadata } = table.schema
  const episodeField = fields.findIndex(({ name }) => name === EPISODE_FIELD)
  if (episodeField < 0) return bytes
  const numbers = await table.read([episodeField], 0, table.rows, context)
  const rows = identity(table.rows).filter((row) => !isLeftOut(robot, Number(cellValue(numbers, row))))
  const episodes = rows.map((row) => Number(cellValue(numbers, row)))
  const counters = new Map<string, (value: number, row: number) => number>([
    [EPISODE_FIELD, (episode) => renumbered(episode, robot.episodeGaps)],
    ['dataset_from_index', (frame) => renumbered(frame, robot.frameGaps)],
    ['dataset_to_index', (frame) => renumbered(frame, robot.frameGaps)],
    ['length', (length, row) => robot.episodes.get(episodes[row])?.kept.count ?? length],
  ])

  const columns: { field: Field; array: ArrayData }[] = []
  const changes: ColumnChange[] = []
  for (const [index, field] of fields.entries()) {
    const [, feature, key] = STATISTIC.exec(field.name) ?? []
    if (feature && fateOf(robot, feature) === 'dropped') {
      changes.push({ names: [field.name], written: null })
      continue
    }
    let array = takeRows(await table.read([index], 0, table.rows, context), rows)
    const counter = counters.get(field.name)
    if (counter) array = mapIntegers(array, field.name, counter)
    if (feature && changesEpisodes(robot, feature)) {
      const measured = await measure(robot, feature, formOf(fields, feature), context)
      const figures = episodes.map((episode) => measured.episodes.get(episode)?.get(key))
      const shape = measured.all.get(key)?.shape
      if (shape && figures.every((figure) => figure !== undefined)) {
        const layout: OutputLayout = {
          dtype: key === 'count' ? 'int64' : 'float64',
          shape,
          dimNames: null,
          permutation: null,
        }
        array = await OUTPUTS.list.encode(
          figures.map((figure) => runOf(figure, layout)),
          layout,
        )
        changes.push({ names: [field.name], written: { type: 'list', layout, frames: false } })
      }
    }
    columns.push({ field: field.clone({ type: array.type }), array })
  }

  const schema = new Schema(
    columns.map(({ field }) => field),
    updatedSchemaMetadata(metadata, { columns: changes, identity: '' }),
    new Map(),
  )
  const writer = await createWriter('parquet', schema, 'snappy', [])
  const start = writer.begin()
  const body =
    rows.length > 0
      ? writer.append(
          await writer.encode(
            columns.map(({ array }) => array),
            context,
          ),
        )
      : []
  return concatBytes([...start, ...body, ...(await writer.finish())])
}

function formOf(fields: Field[], feature: string): { keys: string[]; rank: number } {
  const depth = (field: Field | null | undefined): number => (field && listItem(field) ? 1 + depth(listItem(field)) : 0)
  const keys = fields
    .map(({ name }) => STATISTIC.exec(name))
    .flatMap((match) => (match?.[1] === feature ? [match[2]] : []))
  return { keys, rank: depth(fields.find(({ name }) => name === `stats/${feature}/mean`)) }
}

function runOf({ shape, values }: Figure, layout: OutputLayout): OutputRun {
  const bytes = castBytes(bytesOf(values), 'float64', layout.dtype, null)
  return { ...layout, shape, kind: 'tensors', count: 1, bytes, valid: null }
}
