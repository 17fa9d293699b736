import { type OpenOptions, openTable } from '../../formats/containers.ts'
import type { Context } from '../../formats/context.ts'
import { type Bundle, type ByteSource, hasChanged, type Location } from '../../formats/sources/source.ts'
import type { Table } from '../../formats/table.ts'
import { labelOf } from './pictures.ts'
import type { SourcePool } from './source-pool.ts'

export interface LocatedTable extends Pick<ByteSource, 'length' | 'version'> {
  table: Table
}

async function openUnchanged(
  { location, length, version }: Bundle['files'][number],
  pool: SourcePool,
  context: Context,
): Promise<ByteSource> {
  const source = await pool.open(location, context)
  if (source.length !== length || (version !== undefined && source.version !== version)) throw hasChanged(location.name)
  return source
}

async function openBundle(bundle: Bundle, options: OpenOptions, pool: SourcePool, context: Context): Promise<Table> {
  if (bundle.of === 'arrays') {
    const { joinedArrays } = await import('../../formats/arrays/table.ts')
    const tables = bundle.files.map(async (file) => openTable(await openUnchanged(file, pool, context), {}, context))
    return joinedArrays(await Promise.all(tables), options)
  }
  const { pictureTable } = await import('../../formats/images/table.ts')
  const pictures = bundle.files.map((file) => {
    const path = file.location.name.slice(bundle.root.length)
    const read = async (reading: Context): Promise<Uint8Array> =>
      (await openUnchanged(file, pool, reading)).read(0, file.length, reading)
    return { path, label: labelOf(path), bytes: file.length, read }
  })
  return pictureTable(pictures, bundle.hasLabels)
}

/** The table of a file, or of a bundle of files. */
export async function openTableAt(
  location: Location,
  options: OpenOptions,
  pool: SourcePool,
  context: Context,
): Promise<LocatedTable> {
  const { bundle } = location
  if (bundle) {
    const length = bundle.files.reduce((sum, file) => sum + file.length, 0)
    return { table: await openBundle(bundle, options, pool, context), length }
  }
  const source = await pool.open(location, context)
  return { table: await openTable(source, options, context), length: source.length, version: source.version }
}
