import type { Allocate } from '../../../core/buffers/allocate.ts'
import { UserError } from '../../../core/errors.ts'
import { formatCount, plural } from '../../../core/text/format.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { bitmapBytes, copyBits } from '../../arrow/bitmap.ts'
import { addRange, emptyArray, type Ranges, takeRanges } from '../../arrow/take.ts'
import { Growing } from '../growing.ts'
import { isList, type Node } from '../node.ts'
import type { Levels } from './levels.ts'
import { damaged } from './thrift.ts'

/** Pictures have a list for each pixel, and so millions of offsets, for which room is set aside. */
const LEAST_CHANNELS = 3
const MOST_RESERVED = 2 ** 22

/** Rebuilds one field's nulls and list lengths from the levels of a column at or below it. */
export class Slots {
  private length = 0
  /** The start and end of each stretch of nulls. */
  private readonly nulls: number[] = []
  private readonly offsets: Growing<Int32Array>
  private elements = 0
  /** For a fixed-size list: where the slot that is being filled began, or -1, and its row. */
  private opened = -1
  private row: number
  private readonly node: Node
  private readonly innermost: number

  /** `innermost` is the highest repetition level of the column, of which about `values` will be read. */
  constructor(node: Node, innermost: number, firstRow: number, values: number, allocate?: Allocate) {
    const mayBePixels = allocate && node.layout.kind === 'list' && innermost > 2 && node.repetition + 1 === innermost
    const room = mayBePixels && allocate(4 * Math.min(Math.ceil(values / LEAST_CHANNELS) + 1, MOST_RESERVED))
    this.offsets = new Growing<Int32Array>(
      Int32Array,
      room ? new Int32Array(room.buffer, room.byteOffset, room.length / 4) : undefined,
    )
    this.node = node
    this.innermost = innermost
    this.row = firstRow - 1
  }

  add(levels: Levels): void {
    const { layout } = this.node
    if (layout.kind === 'fixedList') this.addFixedLists(levels, layout.size)
    else if (layout.kind === 'list') this.addLists(levels)
    else this.addSlots(levels)
  }

  private addSlots({ repetitions, definitions, counts, sizes }: Levels): void {
    const { repetition, slot, defined } = this.node
    const each = repetition === this.innermost ? sizes : undefined
    for (let run = 0; run < counts.length; run++) {
      if (repetitions[run] > repetition || definitions[run] < slot) continue
      if (definitions[run] < defined) this.addNulls(counts[run])
      this.length += counts[run] * (each ? each[run] : 1)
    }
  }

  private addLists({ repetitions, definitions, counts, sizes }: Levels): void {
    const { repetition, slot, defined } = this.node
    const each = repetition + 1 === this.innermost ? sizes : undefined
    for (let run = 0; run < counts.length; run++) {
      const count = counts[run]
      // DuckDB gives a null ARRAY a full row of levels, which hold no elements.
      const step = each ? each[run] : Number(definitions[run] > defined)
      if (repetitions[run] > repetition) {
        if (repetitions[run] === repetition + 1) this.elements += step * count
      } else if (definitions[run] >= slot) {
        if (definitions[run] < defined) this.addNulls(count)
        const at = this.offsets.extend(count)
        const { items } = this.offsets
        for (let index = 0, offset = this.elements; index < count; index++, offset += step) items[at + index] = offset
        this.elements += step * count
        this.length += count
      }
    }
  }

  private addFixedLists({ repetitions, definitions, counts, sizes }: Levels, size: number): void {
    const { repetition, slot, defined, children } = this.node
    const each = repetition + 1 === this.innermost ? sizes : undefined
    // pyarrow writes a list of size 0 as one null element.
    const filled = size === 0 ? children[0].defined : defined + 1
    for (let run = 0; run < counts.length; run++) {
      const count = counts[run]
      const step = each ? each[run] : Number(definitions[run] >= filled)
      if (repetitions[run] > repetition) {
        if (repetitions[run] === repetition + 1) this.elements += step * count
        continue
      }
      this.close(size)
      const isRow = Number(repetitions[run] === 0)
      this.row += isRow
      if (definitions[run] >= defined) {
        if (count > 1 && step !== size) throw this.wrongLength(step, size)
        this.elements += step * count
        this.opened = this.elements - step
      } else if (definitions[run] >= slot) this.addNulls(count)
      if (definitions[run] >= slot) this.length += count
      this.row += isRow * (count - 1)
    }
  }

  private close(size: number): void {
    if (this.opened >= 0 && this.elements - this.opened !== size)
      throw this.wrongLength(this.elements - this.opened, size)
    this.opened = -1
  }

  private wrongLength(length: number, size: number): UserError {
    const declared = `its type declares ${formatCount(size)}`
    return new UserError(`Row ${formatCount(this.row)} has a list of ${plural(length, 'element')}, but ${declared}`)
  }

  private addNulls(count: number): void {
    const { nulls } = this
    if (nulls.at(-1) === this.length) nulls[nulls.length - 1] += count
    else nulls.push(this.length, this.length + count)
  }

  /** Calls `visit` for each stretch of slots, in order. */
  private eachStretch(visit: (start: number, count: number, isNull: boolean) => void): void {
    for (let index = 0, start = 0; index <= this.nulls.length; index++) {
      const end = this.nulls[index] ?? this.length
      visit(start, end - start, index % 2 === 1)
      start = end
    }
  }

  /** Parquet stores nothing for a null, while Arrow keeps its `size` places. */
  private spread(dense: ArrayData, size: number): ArrayData {
    const ranges: Ranges = []
    let used = 0
    this.eachStretch((_, count, isNull) => {
      addRange(ranges, isNull ? -1 : used, count * size)
      if (!isNull) used += count * size
    })
    if (used !== dense.length) throw damaged("a column's levels and values disagree")
    return this.nulls.length > 0 ? takeRanges(dense, ranges) : dense
  }

  finishLeaf(values: ArrayData): ArrayData {
    if (this.node.layout.kind !== 'null') return this.spread(values, 1)
    return takeRanges(values, [-1, this.length])
  }

  finishNested(children: ArrayData[]): ArrayData {
    const { field, layout } = this.node
    const { length } = this
    const validity = this.nulls.length > 0 ? new Uint8Array(bitmapBytes(length)) : null
    if (validity) this.eachStretch((start, count, isNull) => isNull || copyBits(null, 0, validity, start, count))
    const array = { type: field.type, length, validity, children }
    if (layout.kind === 'fixedList') {
      this.close(layout.size)
      return {
        ...array,
        children: [layout.size ? this.spread(children[0], layout.size) : emptyArray(children[0].type)],
      }
    }
    if (children.some((child) => child.length !== (isList(layout) ? this.elements : length)))
      throw damaged('the columns of a nested field disagree')
    if (!isList(layout)) return array
    this.offsets.push(this.elements)
    if (this.offsets.items[0] !== 0) throw damaged("a column's levels do not fit the schema")
    return { ...array, offsets: this.offsets.finish() }
  }
}
