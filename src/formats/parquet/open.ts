import { UserError } from '../../core/errors.ts'
import type { Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'
import { type Codec, EVEN_ENOUGH_BYTES, type FieldPath, type Table } from '../table.ts'
import { CODECS } from './format.ts'
import { type Node, nodeOf } from './node.ts'
import { FieldReader, groupAt } from './read/field-reader.ts'
import { readFooter, type RowGroup } from './read/footer.ts'
import { topFields } from './read/schema.ts'
import { restoreSchema } from './read/stored-schema.ts'
import { damaged } from './read/thrift.ts'

/** Reads only the footer. Rows are read later, by range and by page. */
export async function openParquet(source: ByteSource, context: Context): Promise<Table> {
  const { elements, rowGroups, rows, metadata } = await readFooter(source, context)
  const tops = topFields(elements)
  const schema = restoreSchema(
    tops.map((top) => top.field),
    metadata,
  )
  const unreadable = new Map<number, string>()
  let columns = 0
  const fields = tops.map(({ leaves, fault }, index) => {
    const first = columns
    columns += leaves.length
    const chunks = rowGroups.flatMap((group) => group.chunks.slice(first, columns))
    const reason = fault ?? chunks.find((chunk) => typeof chunk === 'string')
    if (reason) unreadable.set(index, reason)
    const root = nodeOf(schema.fields[index])
    return { root, reader: new FieldReader(source, rowGroups, root, leaves, first) }
  })
  if (rowGroups.some((group) => group.chunks.length !== columns))
    throw damaged('a row group does not have the columns of the schema')

  const locate = ([top, ...inner]: FieldPath): { reader: FieldReader; node: Node } => {
    if (unreadable.has(top)) throw new UserError(unreadable.get(top))
    const { root, reader } = fields[top]
    return { reader, node: inner.reduce((node, index) => node.children[index], root) }
  }
  return {
    format: 'parquet',
    schema,
    rows,
    codec: mainCodec(rowGroups),
    unreadable,
    async read(path, start, end, readContext) {
      const { reader, node } = locate(path)
      return reader.read(node, start, end, readContext)
    },
    async mayHaveNulls(path) {
      const { reader, node } = locate(path)
      return reader.mayHaveNulls(node)
    },
    async weigh(path, row, readContext, until) {
      const { reader, node } = locate(path)
      const group = rowGroups[groupAt(rowGroups, row)]
      if (!group) return { end: 0, bytesPerRow: 0 }
      const end = group.firstRow + group.rows
      const mean = reader.weigh(node, group)
      // Over a network, each page header would be a round trip.
      if (until === undefined || mean * group.rows <= EVEN_ENOUGH_BYTES || source.remote)
        return { end, bytesPerRow: mean }
      return { end, bytesPerRow: (await reader.weighRows(node, group, row, until, readContext)) / (until - row) }
    },
  }
}

function mainCodec(groups: RowGroup[]): Codec {
  const sizes = new Map<Codec, number>()
  for (const chunk of groups.flatMap((group) => group.chunks)) {
    if (typeof chunk !== 'string')
      sizes.set(CODECS[chunk.codec], (sizes.get(CODECS[chunk.codec]) ?? 0) + chunk.storedBytes)
  }
  return [...sizes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 'none'
}
