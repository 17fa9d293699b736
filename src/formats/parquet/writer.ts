import { group, sum } from 'd3-array'
import { UserError } from '../../core/errors.ts'
import { concatBytes } from '../arrow/concat.ts'
import { metadataBytes } from '../arrow/metadata.ts'
import { loadCompressor } from '../codecs/index.ts'
import type { EncodedField } from '../table.ts'
import type { CreateWriter, Writer } from '../writers/writer.ts'
import { copyChunk, type EncodedChunk, fitsPlan } from './copy.ts'
import { CODECS, MAGIC } from './format.ts'
import { type ChunkNote, encodeChunk } from './write/chunk.ts'
import { encodeTail, type PlacedGroup } from './write/footer.ts'
import { type ColumnPlan, planSchema } from './write/schema.ts'
import { storedSchema } from './write/stored-schema.ts'

const storedBytesOf = (notes: ChunkNote[]): number => sum(notes, (note) => note.storedBytes)

/** Each batch becomes one row group. */
export const createParquetWriter: CreateWriter = async (schema, codec) => {
  const plan = { ...planSchema(schema), schema, codec: CODECS.lastIndexOf(codec) }
  // Snappy and LZ4 are chosen for speed, the others for size.
  const worthwhile = codec === 'snappy' || codec === 'lz4' ? 0.94 : 0.98
  const compression = codec === 'none' ? null : { compress: await loadCompressor(codec), worthwhile }
  const groups: PlacedGroup[] = []
  const categories = plan.columns.map(() => new Set<string>())
  const byField = group(plan.columns, ({ route }) => route[0])
  const columnsOf = (place: number): ColumnPlan[] => byField.get(place) ?? []
  let offset = MAGIC.length

  const writer: Writer<ChunkNote[]> = {
    sequential: false,
    async encode(fields, context) {
      const rows = fields[0]?.length ?? 0
      const encoded = []
      for (const column of rows > 0 ? plan.columns : []) {
        try {
          encoded.push(await encodeChunk(column, fields[column.route[0]], compression, context))
        } catch (error) {
          if (!(error instanceof UserError)) throw error
          throw new UserError(`The column "${column.names[0]}" cannot be written as Parquet. ${error.message}`)
        }
      }
      return { rows, chunks: encoded.flatMap(({ parts }) => parts), note: encoded.map(({ note }) => note) }
    },
    begin: () => [metadataBytes(MAGIC)],
    append({ rows, chunks, note }) {
      note.forEach((chunk, column) => chunk.categories?.forEach((key) => categories[column].add(key)))
      if (rows > 0) groups.push({ offset, rows, chunks: note.map((chunk) => ({ ...chunk, categories: undefined })) })
      offset += storedBytesOf(note)
      return chunks
    },
    copier: {
      accepts: (place, { chunks }: EncodedField<EncodedChunk>) =>
        chunks.length === columnsOf(place).length &&
        chunks.every((chunk, leaf) => fitsPlan(chunk, columnsOf(place)[leaf], plan.codec)),
      async append(rest, copies: ReadonlyMap<number, EncodedField<EncodedChunk>>, write, context) {
        const bytes = rest.chunks.length === 1 ? rest.chunks[0] : concatBytes(rest.chunks)
        const note: ChunkNote[] = []
        let [taken, at] = [0, 0]
        for (const place of schema.fields.keys()) {
          const copy = copies.get(place)
          for (const chunk of copy?.chunks ?? []) note.push(await copyChunk(chunk, write, context))
          if (copy) continue
          const own = rest.note.slice(taken, (taken += columnsOf(place).length))
          note.push(...own)
          await write([bytes.subarray(at, (at += storedBytesOf(own)))])
        }
        writer.append({ rows: rest.rows, chunks: [], note })
      },
    },
    async finish() {
      const counts = categories.map(({ size }) => size)
      return encodeTail({ ...plan, schema: storedSchema(schema, counts) }, groups, offset)
    },
  }
  return writer
}
