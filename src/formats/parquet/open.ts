import type { Schema } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import type { Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'
import { type Codec, type EncodedField, EVEN_ENOUGH_BYTES, type FieldPath, type Table } from '../table.ts'
import { CODECS } from './format.ts'
import { type Node, nodeOf } from './node.ts'
import { FieldReader, groupAt } from './read/field-reader.ts'
import { type Declaration, readFooter, type RowGroup } from './read/footer.ts'
import { type TopField, topFields } from './read/schema.ts'
import { restoreSchema } from './read/stored-schema.ts'
import { damaged } from './read/thrift.ts'

interface Fields {
  tops: TopField[]
  schema: Schema
  roots: Node[]
}

const declared = new WeakMap<Declaration, Fields>()

function fieldsOf(declaration: Declaration): Fields {
  if (!declared.has(declaration)) {
    const tops = topFields(declaration.elements)
    const schema = restoreSchema(
      tops.map((top) => top.field),
      declaration.metadata,
    )
    declared.set(declaration, { tops, schema, roots: schema.fields.map((field) => nodeOf(field)) })
  }
  return declared.get(declaration)!
}

/** Reads only the footer. Rows are read later, by range and by page. */
export async function openParquet(source: ByteSource, context: Context): Promise<Table> {
  const { declaration, rowGroups, rows } = await readFooter(source, context)
  const { tops, schema, roots } = fieldsOf(declaration)
  const unreadable = new Map<number, string>()
  let columns = 0
  const firstColumns = tops.map(({ leaves, fault }, index) => {
    const first = columns
    columns += leaves.length
    const reason = fault ?? refusalAmong(rowGroups, first, columns)
    if (reason) unreadable.set(index, reason)
    return first
  })
  if (rowGroups.some((group) => group.chunks.length !== columns))
    throw damaged('a row group does not have the columns of the schema')

  const readers = Array<FieldReader | undefined>(tops.length)
  const locate = (path: FieldPath): { reader: FieldReader; node: Node } => {
    const top = path[0]
    if (unreadable.has(top)) throw new UserError(unreadable.get(top))
    let node = roots[top]
    const reader = (readers[top] ??= new FieldReader(source, rowGroups, node, tops[top].leaves, firstColumns[top]))
    for (let depth = 1; depth < path.length; depth++) node = node.children[path[depth]]
    return { reader, node }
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
    encoded(row) {
      const group = rowGroups[groupAt(rowGroups, row)]
      const field = (top: number): EncodedField | null => {
        if (top >= tops.length || unreadable.has(top)) return null
        const { reader, node } = locate([top])
        const chunks = reader.encoded(node, group)
        return { bytes: storedBytesOf(chunks.map(({ info }) => info)), chunks }
      }
      return { end: group.firstRow + group.rows, bytes: storedBytesOf(group.chunks), field }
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

function storedBytesOf(chunks: RowGroup['chunks']): number {
  return chunks.reduce((sum, chunk) => sum + (typeof chunk === 'string' ? 0 : chunk.storedBytes), 0)
}

function refusalAmong(groups: RowGroup[], firstColumn: number, endColumn: number): string | null {
  for (const { chunks } of groups) {
    for (let column = firstColumn; column < endColumn; column++) {
      const chunk = chunks[column]
      if (typeof chunk === 'string') return chunk
    }
  }
  return null
}

function mainCodec(groups: RowGroup[]): Codec {
  const sizes = new Map<Codec, number>()
  for (const { chunks } of groups) {
    for (const chunk of chunks) {
      if (typeof chunk !== 'string')
        sizes.set(CODECS[chunk.codec], (sizes.get(CODECS[chunk.codec]) ?? 0) + chunk.storedBytes)
    }
  }
  return [...sizes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 'none'
}
