import { DataType } from 'apache-arrow'
import { UserError } from '../../../core/errors.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { layoutOf } from '../../arrow/types.ts'
import type { Context } from '../../context.ts'
import type { ByteSource } from '../../sources/source.ts'
import type { Storage } from '../format.ts'
import { leafPaths, type Node } from '../node.ts'
import { lastWhere } from '../search.ts'
import { Chunk, type TakeSlice } from './chunk.ts'
import type { Column } from './column.ts'
import type { ChunkInfo, RowGroup } from './footer.ts'
import { Slots } from './slots.ts'
import { valueSink } from './value-sink.ts'

let columnIds = 0

export function groupAt(groups: RowGroup[], row: number): number {
  return lastWhere(0, groups.length - 1, (index) => groups[index].firstRow <= row)
}

/** Reads one top-level field, or any field inside its structs. */
export class FieldReader {
  private readonly groups: RowGroup[]
  private readonly columns = new Map<Node, { column: Column; index: number; chunks: Map<RowGroup, Chunk> }>()

  /** `storages` are those of the field's columns, of which the first is the file's column `first`. */
  constructor(source: ByteSource, groups: RowGroup[], root: Node, storages: Storage[], first: number) {
    this.groups = groups
    leafPaths(root).forEach((path, index) => {
      const leaf = path.at(-1)!
      const type: DataType = leaf.field.type
      const sizes = path.map(({ layout }) =>
        layout.kind === 'fixedList' ? layout.size : layout.kind === 'list' ? 0 : 1,
      )
      const column = {
        source,
        id: columnIds++,
        leaf,
        storage: storages[index],
        valueType: DataType.isDictionary(type) ? type.dictionary : type,
        valuesPerRow: sizes.reduce((product, size) => product * size) || null,
      }
      this.columns.set(leaf, { column, index: first + index, chunks: new Map() })
    })
  }

  async read(node: Node, start: number, end: number, context: Context): Promise<ArrayData> {
    return (await this.readBelow(node, [], start, end, context)).array
  }

  /** A null row is a null in every column below it, so one column that counts none rules it out. */
  mayHaveNulls(node: Node): boolean {
    const indexes = leafPaths(node).map((path) => this.columns.get(path.at(-1)!)!.index)
    return (
      node.defined > 0 && this.groups.some((group) => indexes.every((index) => chunkInfo(group, index).nulls !== 0))
    )
  }

  /** The mean bytes that a row of the field takes in Arrow's layout. */
  weigh(node: Node, group: RowGroup): number {
    const sizes = leafPaths(node).map((path) => {
      const { column, index } = this.columns.get(path.at(-1)!)!
      const { entries, plainBytes } = chunkInfo(group, index)
      const layout = layoutOf(column.valueType)
      // The footer does not count inner lists. Those of a picture's pixels cost about a byte a value.
      const lists = path.filter((step) => step.layout.kind === 'list').length
      const offsets = lists > 1 ? entries : lists * 4 * group.rows
      return (
        offsets +
        (layout.kind === 'bytes' ? plainBytes + 4 * entries : entries * ('width' in layout ? layout.width : 1))
      )
    })
    return sizes.reduce((sum, size) => sum + size) / group.rows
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
    const { column, index, chunks } = this.columns.get(path.at(-1)!)!
    const groups = start < end ? this.groups.slice(groupAt(this.groups, start), groupAt(this.groups, end - 1) + 1) : []
    const parts = groups.map((group) => {
      const [from, to] = [Math.max(start - group.firstRow, 0), Math.min(end - group.firstRow, group.rows)]
      return { group, from, to, info: chunkInfo(group, index) }
    })
    const share = (member: 'entries' | 'plainBytes'): number =>
      parts.reduce((sum, { group, from, to, info }) => sum + ((to - from) * info[member]) / group.rows, 0)
    const count = column.valuesPerRow ? column.valuesPerRow * (end - start) : Math.ceil(share('entries'))

    const sink = valueSink(column.leaf, { count, bytes: share('plainBytes') }, context.allocate)
    const slots = path.map((node) => new Slots(node, column.leaf.repetition, start))
    const take: TakeSlice = (slice, values, dictionary) => {
      for (const each of slots) each.add(slice)
      sink.add(slice, values, dictionary)
    }
    for (const { group, from, to, info } of parts) {
      if (!chunks.has(group)) chunks.set(group, new Chunk(column, group, info))
      if (!(await chunks.get(group)!.read(from, to, take, context))) return this.readColumn(path, start, end, context)
    }
    return { array: slots.pop()!.finishLeaf(sink.finish()), above: slots }
  }
}

interface Assembled {
  array: ArrayData
  above: Slots[]
}

function chunkInfo(group: RowGroup, index: number): ChunkInfo {
  const info = group.chunks[index]
  if (typeof info === 'string') throw new UserError(info)
  return info
}
