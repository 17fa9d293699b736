import { DataType } from 'apache-arrow'
import { UserError } from '../../../core/errors.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { layoutOf } from '../../arrow/types.ts'
import type { Decompress } from '../../codecs/index.ts'
import { checkpoint, type Context } from '../../context.ts'
import type { ByteSource } from '../../sources/source.ts'
import { EVEN_ENOUGH_BYTES } from '../../table.ts'
import type { EncodedChunk } from '../copy.ts'
import type { Storage } from '../format.ts'
import { leafPaths, type Node } from '../node.ts'
import { lastWhere } from '../search.ts'
import { Chunk } from './chunk.ts'
import type { Column } from './column.ts'
import { loadPageDecompressor } from './decompress.ts'
import type { ChunkInfo, RowGroup } from './footer.ts'
import type { TakeSlice } from './page-values.ts'
import { Slots } from './slots.ts'
import { type Block, holds, isSmall, readBlock, takeWhole } from './small-chunks.ts'
import { valueSink } from './value-sink.ts'

interface Leaf {
  column: Column
  /** Among the file's columns. */
  index: number
  /** How many of the lists above it have no fixed size. */
  lists: number
  chunks: Map<RowGroup, Chunk>
}

let columnIds = 0

export function groupAt(groups: RowGroup[], row: number): number {
  return lastWhere(0, groups.length - 1, (index) => groups[index].firstRow <= row)
}

/** Reads one top-level field, or any field inside its structs. */
export class FieldReader {
  private readonly groups: RowGroup[]
  /** For each field, the columns at or below it. */
  private readonly leaves = new Map<Node, Leaf[]>()

  /** `storages` are those of the field's columns, of which the first is the file's column `first`. */
  constructor(source: ByteSource, groups: RowGroup[], root: Node, storages: Storage[], first: number) {
    this.groups = groups
    leafPaths(root).forEach((path, index) => {
      const leaf = path.at(-1)!
      const type: DataType = leaf.field.type
      const sizes = path.map(({ layout }) =>
        layout.kind === 'fixedList' ? layout.size : layout.kind === 'list' ? 0 : 1,
      )
      const lists = path.filter(({ layout }) => layout.kind === 'list').length
      const column = {
        source,
        id: columnIds++,
        leaf,
        storage: storages[index],
        valueType: DataType.isDictionary(type) ? type.dictionary : type,
        valuesPerRow: sizes.reduce((product, size) => product * size) || null,
        isEven: lists === 0 && leaf.layout.kind !== 'bytes',
      }
      const own = { column, index: first + index, lists, chunks: new Map() }
      for (const node of path)
        this.leaves
          .set(node, this.leaves.get(node) ?? [])
          .get(node)!
          .push(own)
    })
  }

  async read(node: Node, start: number, end: number, context: Context): Promise<ArrayData> {
    return (await this.readBelow(node, [], start, end, context)).array
  }

  /** A null row is a null in every column below it, so one column that counts none rules it out. */
  mayHaveNulls(node: Node): boolean {
    const indexes = this.leaves.get(node)!.map(({ index }) => index)
    return (
      node.defined > 0 && this.groups.some((group) => indexes.every((index) => chunkInfo(group, index).nulls !== 0))
    )
  }

  encoded(root: Node, group: RowGroup): EncodedChunk[] {
    const paths = leafPaths(root)
    return this.leaves.get(root)!.map((leaf, at) => ({
      nodes: paths[at],
      column: leaf.column,
      info: chunkInfo(group, leaf.index),
      index: (context) => chunkOf(leaf, group).pageIndex(context),
    }))
  }

  /** The mean bytes that a row of the field takes in Arrow's layout. */
  weigh(node: Node, group: RowGroup): number {
    return this.leaves.get(node)!.reduce((sum, leaf) => sum + bytesOf(leaf, group), 0) / group.rows
  }

  /** The bytes of some of a group's rows, by the pages that they lie in. */
  async weighRows(node: Node, group: RowGroup, start: number, end: number, context: Context): Promise<number> {
    let bytes = 0
    for (const leaf of this.leaves.get(node)!) {
      const [from, to] = [start - group.firstRow, end - group.firstRow]
      const whole = bytesOf(leaf, group)
      if (leaf.column.isEven || whole <= EVEN_ENOUGH_BYTES) bytes += (whole * (to - from)) / group.rows
      else bytes += await chunkOf(leaf, group).weigh(from, to, whole, context)
    }
    return bytes
  }

  /** The levels of the first column below a field also give that field's slots, so `above` rides along to it. */
  private async readBelow(node: Node, above: Node[], start: number, end: number, context: Context): Promise<Assembled> {
    const path = [...above, node]
    if (node.children.length === 0) return this.readColumn(path, start, end, context)
    const children = await Promise.all(
      node.children.map((child, index) => this.readBelow(child, index === 0 ? path : [], start, end, context)),
    )
    const slots = children[0].above
    return { array: slots.pop()!.finishNested(children.map((child) => child.array)), above: slots }
  }

  private async readColumn(path: Node[], start: number, end: number, context: Context): Promise<Assembled> {
    const [leaf] = this.leaves.get(path.at(-1)!)!
    const { column, index } = leaf
    const groups = start < end ? this.groups.slice(groupAt(this.groups, start), groupAt(this.groups, end - 1) + 1) : []
    const parts = groups.map((group) => {
      const [from, to] = [Math.max(start - group.firstRow, 0), Math.min(end - group.firstRow, group.rows)]
      return { group, from, to, info: chunkInfo(group, index) }
    })
    const share = (member: 'entries' | 'plainBytes'): number =>
      parts.reduce((sum, { group, from, to, info }) => sum + ((to - from) * info[member]) / group.rows, 0)
    const count = column.valuesPerRow ? column.valuesPerRow * (end - start) : Math.ceil(share('entries'))

    const sink = valueSink(column.leaf, { count, bytes: share('plainBytes') }, context.allocate)
    const slots = path.map((node) => new Slots(node, column.leaf.repetition, start, count, context.allocate))
    const take: TakeSlice = (slice, values, dictionary) => {
      for (const each of slots) each.add(slice)
      sink.add(slice, values, dictionary)
    }
    let block: Block | undefined
    let codec: { number: number; decompress: Decompress } | undefined
    for (const [at, part] of parts.entries()) {
      const { group, info, from, to } = part
      if (isSmall(part)) {
        if (!block || !holds(block, info)) {
          await checkpoint(context)
          block = await readBlock(column.source, parts, at, context)
        }
        if (codec?.number !== info.codec)
          codec = { number: info.codec, decompress: await loadPageDecompressor(info.codec) }
        if (takeWhole(part, block, column, codec.decompress, take)) continue
      }
      if (!(await chunkOf(leaf, group).read(from, to, take, context))) return this.readColumn(path, start, end, context)
    }
    return { array: slots.pop()!.finishLeaf(sink.finish()), above: slots }
  }
}

interface Assembled {
  array: ArrayData
  above: Slots[]
}

function chunkOf({ column, index, chunks }: Leaf, group: RowGroup): Chunk {
  if (!chunks.has(group)) chunks.set(group, new Chunk(column, group, chunkInfo(group, index)))
  return chunks.get(group)!
}

/** Of all the group's rows, in Arrow's layout. */
function bytesOf({ column, index, lists }: Leaf, group: RowGroup): number {
  const { entries, plainBytes } = chunkInfo(group, index)
  const layout = layoutOf(column.valueType)
  // The footer does not count inner lists. Those of a picture's pixels cost about a byte a value.
  const offsets = lists > 1 ? entries : lists * 4 * group.rows
  return (
    offsets + (layout.kind === 'bytes' ? plainBytes + 4 * entries : entries * ('width' in layout ? layout.width : 1))
  )
}

function chunkInfo(group: RowGroup, index: number): ChunkInfo {
  const info = group.chunks[index]
  if (typeof info === 'string') throw new UserError(info)
  return info
}
