import { Field, Null, Schema } from 'apache-arrow'
import { messageOf, UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import type { SavedView } from '../../core/memory/format.ts'
import type { DType } from '../../core/tensor/dtype.ts'
import { makeView, slice } from '../../core/tensor/view.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { formatBytes, formatShape, plural } from '../../core/text/format.ts'
import { emptyArray } from '../arrow/take.ts'
import type { OpenOptions } from '../containers.ts'
import type { Context } from '../context.ts'
import type { BadColumn } from '../encodings/column.ts'
import { checkRank } from '../encodings/shapes.ts'
import type { Table } from '../table.ts'
import { type ArrayColumn, numberColumn, tensorColumn, textColumn } from './column.ts'
import { checkComplete } from './header.ts'
import { chooseRows } from './rows-axis.ts'
import { readRows, readWhole, type StoredArray } from './rows.ts'
import { readView } from './strided.ts'

type ReadableColumn = ArrayColumn & { read(start: number, end: number, context: Context): Promise<Uint8Array> }

/**
 * Strides may differ from layer to layer, and mean nothing to PyTorch's `reshape`. So a row is read in logical order, and
 * one recipe does the same to every tensor of a shape.
 */
function viewReader(
  { source }: StoredArray,
  { shape, strides, offset }: SavedView,
  dtype: DType,
  hasRows: boolean,
): ReadableColumn['read'] {
  const whole = makeView(dtype, shape, strides, offset)
  return (start, end, context) => readView(source, hasRows ? slice(whole, 0, start, 1, end - start) : whole, context)
}

/** `leader` is set where rows are made of the first dimension. */
function columnOf(array: StoredArray, leader: StoredArray | undefined, { rowMajor }: OpenOptions): ReadableColumn {
  const { name, element, fortran, source, offset, view } = array
  if (element.kind === 'refused') throw new UserError(element.error)
  checkRank(array.shape.length)
  if (!view) checkComplete(array, source.length - offset)
  const row = { name, fortran, shape: leader ? array.shape.slice(1) : array.shape }
  const bytes = elementCount(row.shape) * Math.max(1, element.size)
  if (bytes > LIMITS.tensorBytes) {
    const limit = `${formatBytes(bytes)}, above the limit of ${formatBytes(LIMITS.tensorBytes)} for one tensor`
    const advice = leader ? '' : '. Make rows of its first dimension with --rows-axis 0'
    throw new UserError(`${leader ? 'Each row of the' : 'The'} array takes ${limit}${advice}`)
  }
  const read: ReadableColumn['read'] = (start, end, context) =>
    leader ? readRows(array, start, end, context) : readWhole(array, context)
  if (element.kind === 'text') return { ...textColumn(element, row), read }
  const isPlain = leader !== undefined && array !== leader && row.shape.length === 0
  return {
    ...(isPlain ? numberColumn(element, row) : tensorColumn(element, row, rowMajor)),
    read: view ? viewReader(array, view, element.dtype, leader !== undefined) : read,
  }
}

function leftOutError({ shape }: StoredArray, leader: StoredArray): string {
  const rows = `${plural(leader.shape[0], 'row')} of "${leader.name}"`
  return `Its shape (${formatShape(shape)}) does not begin with the ${rows}, so it shows only with each array as one row`
}

/** What a file has besides its arrays. */
export interface AboutArrays extends Pick<Table, 'format' | 'codec'> {
  metadata?: Map<string, string>
  leftOut?: BadColumn[]
}

/** Arrays as a table of canonical tensors: all in one row, or with a row for each index of the first dimension. */
export function arrayTable(
  { format, codec, metadata, leftOut: others = [] }: AboutArrays,
  all: StoredArray[],
  options: OpenOptions,
): Table {
  const choice = chooseRows(all, options)
  const leader = choice.on ? choice.leader : undefined
  const rows = leader?.shape[0] ?? 1
  const fits = ({ shape, element }: StoredArray): boolean => !leader || shape[0] === rows || element.kind === 'refused'
  const arrays = all.filter(fits)
  const leftOut = all
    .filter((array) => !fits(array))
    .map((array) => ({ name: array.name, error: leftOutError(array, leader!) }))

  const unreadable = new Map<number, string>()
  const columns = arrays.map((array, index) => {
    try {
      return columnOf(array, leader, options)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      unreadable.set(index, messageOf(error))
      return null
    }
  })
  const rowBytes = ({ shape, element }: StoredArray): number => elementCount(shape.slice(leader ? 1 : 0)) * element.size
  return {
    format,
    codec,
    schema: new Schema(
      columns.map((column, index) => column?.field ?? new Field(arrays[index].name, new Null(), true)),
      metadata,
    ),
    rows,
    unreadable,
    arrays: { rowsAxis: leader ? 'on' : choice.leader ? 'available' : null, leftOut: [...others, ...leftOut] },
    stored: { arrays: all, leftOut: others },
    views: arrays.map(({ view }) => view),
    async read([index], start, end, context) {
      const [array, column] = [arrays[index], columns[index]]
      if (!column) throw new UserError(unreadable.get(index))
      if (start === end) return emptyArray(column.field.type)
      checkSize('The range of rows', (end - start) * rowBytes(array), LIMITS.tensorBytes)
      return column.cells(await column.read(start, end, context), end - start)
    },
    weigh: async ([index]) => ({ end: rows, bytesPerRow: rowBytes(arrays[index]) }),
  }
}

/** The arrays of several array files, as if one held them all. */
export function joinedArrays(tables: Table[], options: OpenOptions): Table {
  const [{ format, codec }] = tables
  const metadata = new Map(tables.flatMap(({ schema }) => [...schema.metadata]))
  const leftOut = tables.flatMap(({ stored }) => stored!.leftOut)
  return arrayTable(
    { format, codec, metadata, leftOut },
    tables.flatMap(({ stored }) => stored!.arrays),
    options,
  )
}
