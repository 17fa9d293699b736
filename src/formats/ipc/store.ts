import type { DataType, Dictionary } from 'apache-arrow'
import { LRUCache } from 'lru-cache'
import { checkSize, LIMITS } from '../../core/limits.ts'
import type { ArrayData } from '../arrow/array.ts'
import { concatArrays } from '../arrow/concat.ts'
import { emptyArray } from '../arrow/take.ts'
import { checkpoint, type Context } from '../context.ts'
import { type ByteSource, memorySource } from '../sources/source.ts'
import { type BatchReader, type StoredBatch, decodeColumns, type StoredBuffer } from './batch.ts'
import { CompressedBuffers } from './compressed.ts'
import type { Block, Directory } from './directory.ts'
import { damaged } from './flatbuffer.ts'
import { readArray } from './read-array.ts'

/** A batch this small is read whole, since each of its buffers would cost as much to fetch alone. */
const SMALL_BATCH_BYTES = 2 ** 16
const CACHE_BYTES = 2 ** 24
/** Roughly how much larger a header is as objects. */
const HEADER_GROWTH = 8

/** Turns a file's blocks into batches, buffers and dictionaries. Only finished work is kept, so a read can be cancelled. */
export class BatchStore {
  private readonly source: ByteSource
  private readonly directory: Directory
  private readonly isStream: boolean
  private readonly compressed = new CompressedBuffers()
  private readonly batches = new LRUCache<Block, StoredBatch>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ block }) =>
      Math.min(CACHE_BYTES, block.headerLength * HEADER_GROWTH + (isSmall(block) ? block.bodyLength : 0)),
  })
  /** By id, each version of a dictionary: a batch that defines it, and the deltas that extend that. */
  private readonly versions = new Map<bigint, Block[][]>()
  private readonly dictionaries = new Map<Dictionary, { version: Block[]; values: ArrayData }>()

  constructor(source: ByteSource, directory: Directory, format: 'arrow' | 'arrows') {
    this.source = source
    this.directory = directory
    this.isStream = format === 'arrows'
    for (const block of directory.blocks) {
      if (!block.dictionary) continue
      const versions = this.versions.get(block.dictionary.id) ?? []
      this.versions.set(block.dictionary.id, versions)
      if (block.dictionary.isDelta && versions.length > 0) versions.at(-1)!.push(block)
      else if (versions.push([block]) > 1 && !this.isStream) throw damaged('a dictionary is defined twice')
    }
  }

  async batch(block: Block, context: Context): Promise<StoredBatch> {
    const types = (): DataType[] => this.directory.schema.fields.map((field) => field.type)
    const batch = this.batches.get(block) ?? (await this.load(block, types(), context))
    this.batches.set(block, batch)
    return batch
  }

  reader(batch: StoredBatch, context: Context): BatchReader {
    return {
      bytes: async (buffer, start, end) => {
        if (start === end) return new Uint8Array()
        const source = await this.open(batch, buffer, context)
        if (end > source.length) throw damaged('a buffer is too short for its rows')
        checkSize('A range of rows', end - start, LIMITS.tensorBytes)
        return source.read(start, end - start, context, context.allocate)
      },
      length: async (buffer) => (await this.open(batch, buffer, context)).length,
      dictionary: (type) => this.dictionary(type, batch.block, { ...context, allocate: undefined }),
    }
  }

  private async load(block: Block, types: DataType[], context: Context): Promise<StoredBatch> {
    const { offset, headerLength, bodyLength } = block
    const bytes = await this.source.read(offset, headerLength + (isSmall(block) ? bodyLength : 0), context)
    const columns = decodeColumns(bytes, block, types)
    if (isSmall(block)) return { block, columns, source: memorySource(bytes), bodyOffset: headerLength }
    return { block, columns, source: this.source, bodyOffset: offset + headerLength }
  }

  private async open(batch: StoredBatch, buffer: StoredBuffer, context: Context): Promise<ByteSource> {
    if (batch.block.codec !== 'none' && buffer.length > 0) return this.compressed.open(batch, buffer, context)
    const read: ByteSource['read'] = (at, ...rest) => batch.source.read(batch.bodyOffset + buffer.offset + at, ...rest)
    return { length: buffer.length, read }
  }

  /** A stream may replace a dictionary midway. A file has one version, which may lie after the batches that use it. */
  private async dictionary(type: Dictionary, user: Block, context: Context): Promise<ArrayData> {
    const versions = this.versions.get(this.directory.dictionaryIds.get(type)!)
    const version = versions?.findLast(([block]) => !this.isStream || block.offset < user.offset)
    if (!version) return emptyArray(type.dictionary)
    if (this.dictionaries.get(type)?.version !== version) {
      const parts: ArrayData[] = []
      for (const block of version) {
        await checkpoint(context)
        const batch = await this.load(block, [type.dictionary], context)
        parts.push(await readArray(this.reader(batch, context), batch.columns[0], 0, block.rows))
      }
      // Rows are joined without merging where their dictionary is the same object, so the first to be loaded stays.
      if (this.dictionaries.get(type)?.version !== version)
        this.dictionaries.set(type, { version, values: concatArrays(parts) })
    }
    return this.dictionaries.get(type)!.values
  }
}

function isSmall(block: Block): boolean {
  return block.bodyLength <= SMALL_BATCH_BYTES
}
