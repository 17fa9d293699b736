import * as v from 'valibot'
import type { Finding } from '../../core/doctor/finding.ts'
import { finding } from '../../core/doctor/whole/scanned.ts'
import type { Tally } from '../../core/stats/tally.ts'
import { DTYPE_NAMES } from '../../core/tensor/dtype.ts'
import { formatShape, plural } from '../../core/text/format.ts'
import type { Dataset, Reader } from '../../dataset/dataset.ts'
import { readDescription } from '../../dataset/description.ts'
import type { Context } from '../../formats/context.ts'

/** What a side file says of a column's cells. A size that may vary is null. */
export interface Declaration {
  file: string
  column: string
  shape: (number | null)[] | null
  dtype: string | null
  /** A picture file has no order of dimensions of its own, so its channels may be declared first. */
  isPicture: boolean
}

const Feature = v.object({
  dtype: v.optional(v.string()),
  shape: v.optional(v.array(v.nullable(v.number()))),
})

/** From the nearest description above a data set's files. */
export async function readDeclarations(dataset: Dataset, host: Reader, context: Context): Promise<Declaration[]> {
  const description = await readDescription(dataset, host, context)
  if (!description) return []
  return Object.entries(description.features).flatMap(([column, feature]) => {
    if (!v.is(Feature, feature) || !feature.shape || feature.dtype === 'video') return []
    const dtype = DTYPE_NAMES.find((name) => name === feature.dtype) ?? null
    return [{ file: description.file, column, shape: feature.shape, dtype, isPicture: feature.dtype === 'image' }]
  })
}

export function metadataMismatch({ file, shape, dtype, isPicture }: Declaration, { layouts }: Tally): Finding[] {
  const matches = (declared: (number | null)[], own: number[]): boolean =>
    declared.length === own.length && declared.every((size, dim) => size === null || size < 0 || size === own[dim])
  const fits = (own: number[]): boolean => {
    const [height, width, channels = 1] = own
    const forms = isPicture ? [own, [height, width, channels], [channels, height, width]] : [own]
    return !shape || forms.some((form) => matches(shape, form))
  }
  const unlike = [...layouts.values()].filter((own) => !fits(own.shape) || (dtype && own.dtype !== dtype))
  if (unlike.length === 0) return []
  const rows = unlike.reduce((count, layout) => count + layout.rows, 0)
  const tell = (sizes: (number | null)[] | null, type: string | null): string =>
    [sizes && formatShape(sizes), dtype && type].filter(Boolean).join(', ')
  return [
    finding({
      kind: 'metadata-mismatch',
      title: 'A side file describes other cells',
      message: `${file} declares ${tell(shape, dtype)}, but the cells are ${tell(unlike[0].shape, unlike[0].dtype)}${unlike.length > 1 ? ' or other' : ''} in ${plural(rows, 'row')}.`,
    }),
  ]
}
