import { median, pairs } from 'd3-array'
import * as v from 'valibot'
import type { Dataset, Reader } from '../../dataset/dataset.ts'
import { readDescription } from '../../dataset/description.ts'
import { scanField } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import { TIME_FIELD } from '../export/episode-field.ts'
import { valueReader } from '../table/values.ts'

/** What a data set says of its rows as frames. */
export interface Recording {
  /** Rows a second, and the file or column that says so. */
  rate: { fps: number; source: string } | null
  /** The cameras whose frames are in video files, and in no column. */
  videos: string[]
  /** The names of each vector column's elements. */
  names: Map<string, string[]>
}

const TIMED_ROWS = 64

/** Outside of these, a column of that name is more likely to count something other than seconds. */
const Fps = v.pipe(v.number(), v.minValue(1.01), v.maxValue(1000))
const DeclaredFps = v.pipe(v.number(), v.gtValue(0), v.finite())
const Video = v.object({ dtype: v.literal('video') })
const Names = v.array(v.string())
/** A list, or lists under keys such as "motors", or each name with its index. */
const Named = v.object({ names: v.union([Names, v.record(v.string(), v.union([Names, v.number()]))]) })

function namesIn(feature: unknown): string[] {
  if (!v.is(Named, feature)) return []
  if (Array.isArray(feature.names)) return feature.names
  const names: string[] = []
  for (const [key, value] of Object.entries(feature.names)) {
    if (Array.isArray(value)) names.push(...value)
    else names[value] = key
  }
  return names
}

export async function describeRecording(dataset: Dataset, host: Reader, context: Context): Promise<Recording> {
  const description = await readDescription(dataset, host, context)
  const features = Object.entries(description?.features ?? {})
  return {
    rate:
      description && v.is(DeclaredFps, description.fps)
        ? { fps: description.fps, source: description.file }
        : await rateOfTimes(dataset, context),
    videos: features.filter(([, feature]) => v.is(Video, feature)).map(([name]) => name),
    names: new Map(features.map(([name, feature]) => [name, namesIn(feature)])),
  }
}

async function rateOfTimes(dataset: Dataset, context: Context): Promise<Recording['rate']> {
  const { fields, rows } = dataset.info
  const index = fields.findIndex(({ name, type }) => name === TIME_FIELD && /^(float|double)/.test(type))
  if (index < 0) return null
  const times: number[] = []
  for await (const { array, field } of scanField(dataset, [index], 0, Math.min(rows, TIMED_ROWS), context)) {
    const read = valueReader(array, field)
    for (let row = 0; row < array.length; row++) times.push(Number(read(row) ?? NaN))
  }
  // The median passes over the step back at an episode's end, and four digits over the rounding of float32.
  const fps = Number((1 / (median(pairs(times, (a, b) => b - a)) ?? NaN)).toPrecision(4))
  return v.is(Fps, fps) ? { fps, source: `the column ${TIME_FIELD}` } : null
}
