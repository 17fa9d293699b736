import { type Media, mediaOf } from '../../core/media.ts'
import type { RowRanges } from '../../core/recipe/ranges.ts'
import type { Context } from '../../formats/context.ts'
import type { FieldPath } from '../../formats/table.ts'
import type { TableField } from '../../jobs/table/fields.ts'
import type { Episode } from '../../jobs/timeline/episodes.ts'
import type { Recording } from '../../jobs/timeline/recording.ts'
import type { Series } from '../../jobs/timeline/series.ts'
import type { EditedColumn, Track } from '../../jobs/timeline/tracks.ts'
import { cachedTensor, type Cell, datasetOf, host, type OfDataset } from '../datasets.ts'

export async function recording(request: OfDataset, context: Context): Promise<Recording> {
  const { describeRecording } = await import('../../jobs/timeline/recording.ts')
  return describeRecording(datasetOf(request), host, context)
}

export async function episodes(request: OfDataset & { by: TableField }, context: Context): Promise<Episode[]> {
  const { groupEpisodes } = await import('../../jobs/timeline/episodes.ts')
  return groupEpisodes(datasetOf(request), request.by, context)
}

export async function tracks(
  request: OfDataset & { columns: (EditedColumn & { names: string[] })[]; from: number },
  context: Context,
): Promise<Track[]> {
  const { trackOf } = await import('../../jobs/timeline/tracks.ts')
  const { columns, from } = request
  return Promise.all(columns.map((column) => trackOf(datasetOf(request), column, column.names, from, context)))
}

export type SeriesSource = (EditedColumn & { lines: number }) | { path: FieldPath }

export async function series(
  request: OfDataset & { source: SeriesSource; clip: RowRanges },
  context: Context,
): Promise<Series> {
  const { readScalars, readVectors } = await import('../../jobs/timeline/series.ts')
  const { source, clip } = request
  return 'path' in source
    ? readScalars(datasetOf(request), source.path, clip, context)
    : readVectors(datasetOf(request), source, source.lines, clip, context)
}

/** For a cell of bytes. */
export async function mediaIn(cell: Cell, context: Context): Promise<{ media: Media | null }> {
  const tensor = await cachedTensor(cell, context)
  return { media: tensor && mediaOf(tensor.bytes) }
}
