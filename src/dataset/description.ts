import * as v from 'valibot'
import type { Context } from '../formats/context.ts'
import type { Location } from '../formats/sources/source.ts'
import type { Dataset, Reader } from './dataset.ts'

/** LeRobot's and Hugging Face's descriptions, which both map `features` to a `shape` and a `dtype`. */
const DESCRIPTION = /^(.*\/)?(?:meta\/info|dataset_info)\.json$/
const LARGEST_BYTES = 2 ** 24

const Described = v.object({ features: v.record(v.string(), v.unknown()), fps: v.optional(v.unknown()) })

export type Description = v.InferOutput<typeof Described> & { file: string }

/** The nearest description above a data set's files. */
export async function readDescription(
  { sideFiles, shards }: Dataset,
  { openSource }: Reader,
  context: Context,
): Promise<Description | null> {
  const rootOf = ({ name }: Location): string => name.replace(/(meta\/)?[^/]*$/, '')
  const [nearest] = sideFiles
    .filter((file) => DESCRIPTION.test(file.name) && shards[0].location.name.startsWith(rootOf(file)))
    .sort((a, b) => rootOf(b).length - rootOf(a).length)
  if (!nearest) return null
  const source = await openSource(nearest, context)
  try {
    if (source.length > LARGEST_BYTES) return null
    const text = new TextDecoder().decode(await source.read(0, source.length, context))
    return { ...v.parse(Described, JSON.parse(text)), file: nearest.name }
  } catch (error) {
    // A file of that name that describes no columns declares nothing.
    if (error instanceof SyntaxError || v.isValiError(error)) return null
    throw error
  } finally {
    await source.close?.()
  }
}
