import * as v from 'valibot'
import type { ReferenceColumn } from '../../core/doctor/whole/reference.ts'
import { best, groupBy, sum } from '../../core/doctor/whole/scanned.ts'
import { messageOf, UserError } from '../../core/errors.ts'
import type { Figures } from '../../core/stats/moments.ts'
import { DTYPE_NAMES } from '../../core/tensor/dtype.ts'
import { splitsOf } from '../../dataset/shards/names.ts'
import type { DatasetReport } from './report.ts'

/** What `--like` holds data sets to: the data sets of another collection, or of saved statistics. */
export type Reference = { name: string; rows: number; columns: ReferenceColumn[] }[]

// Users delete what they do not care about, or set it to null.
const number = v.pipe(
  v.nullish(v.number()),
  v.transform((value) => value ?? undefined),
)
const FIGURES = { min: v.optional(number), max: v.optional(number), mean: v.optional(number), std: v.optional(number) }
const Saved = v.object({
  columns: v.array(
    v.object({
      name: v.string(),
      dataset: v.nullish(v.string()),
      dtype: v.nullish(v.picklist(DTYPE_NAMES)),
      rowsRead: v.optional(number),
      nullRows: v.optional(number),
      nan: v.optional(number),
      infinite: v.optional(number),
      shapes: v.nullish(v.array(v.object({ shape: v.array(v.number()) }))),
      dimNames: v.nullish(v.array(v.string())),
      channels: v.nullish(v.array(v.object(FIGURES))),
      ...FIGURES,
    }),
  ),
})

function textOf(bytes: Uint8Array): string {
  // Windows PowerShell's `>` writes UTF-16.
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes)
}

export function isSavedStatistics(head: Uint8Array): boolean {
  return /^\s*\{\s*"/.test(textOf(head))
}

/** The figures that were deleted, as far as those of the channels give them. */
function overall(saved: Partial<Figures>, channels: Partial<Figures>[]): Partial<Figures> {
  const all = (key: keyof Figures): number[] => channels.map((own) => own[key] ?? NaN)
  const average = (values: number[]): number => sum(values) / values.length
  const known = (figure: number): number | undefined => (Number.isFinite(figure) ? figure : undefined)
  const mean = average(all('mean'))
  const variance = average(all('std').map((std, channel) => std ** 2 + (channels[channel].mean! - mean) ** 2))
  return {
    min: saved.min ?? known(Math.min(...all('min'))),
    max: saved.max ?? known(Math.max(...all('max'))),
    mean: saved.mean ?? known(mean),
    std: saved.std ?? known(Math.sqrt(variance)),
  }
}

/** Reads the output of `stats --json`. */
export function parseReference(bytes: Uint8Array, name: string): Reference {
  let columns: v.InferOutput<typeof Saved>['columns']
  try {
    columns = v.parse(Saved, JSON.parse(textOf(bytes))).columns
  } catch (error) {
    const cause = v.isValiError(error) ? `${v.getDotPath(error.issues[0])}: ${error.message}` : messageOf(error)
    throw new UserError(`${name} is not the saved output of stats: ${cause}`)
  }
  if (columns.length === 0) throw new UserError(`${name} lists no column, so there is nothing to hold the data to`)
  return groupBy(columns, ({ dataset }) => dataset ?? '').map((group) => ({
    name: group[0].dataset ?? '',
    rows: group[0].rowsRead ?? 0,
    columns: group.map(
      ({ name, nan, infinite, nullRows, rowsRead, dtype, shapes, dimNames, channels, min, max, mean, std }) => ({
        name,
        nan,
        infinite,
        nullRows,
        profile: {
          rows: rowsRead ?? Infinity,
          dtype: dtype ?? undefined,
          shape: shapes?.at(0)?.shape,
          dimNames: dimNames?.length === shapes?.at(0)?.shape.length ? dimNames : null,
          isUniform: shapes?.length === 1,
          channels: channels ?? undefined,
          ...overall({ min, max, mean, std }, channels ?? []),
        },
      }),
    ),
  }))
}

/** The reference's data set of that name; else the one with the most columns in common, of the same split, or the largest. */
export function counterpart(reference: Reference, { name, columnNames }: DatasetReport): ReferenceColumn[] {
  const own = new Set(columnNames)
  const likeness = (other: Reference[number]): number =>
    4 * other.columns.filter((column) => own.has(column.name)).length +
    2 * Number(splitsOf(other.name) === splitsOf(name)) +
    other.rows / (other.rows + 1)
  return (reference.find((other) => other.name === name) ?? best(reference, likeness)).columns
}
