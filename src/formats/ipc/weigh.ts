import { sum } from 'd3-array'
import { elementsOf } from '../../core/tensor/dtype.ts'
import { isLarge, layoutOf } from '../arrow/types.ts'
import { type BatchReader, isByteView, isListView, type StoredArray } from './batch.ts'
import { readIntegers } from './read-array.ts'
import { VIEW_BYTES } from './views.ts'

/** About how much memory all of an array's rows take once read. */
export async function bytesOfArray(reader: BatchReader, array: StoredArray): Promise<number> {
  const children = await Promise.all(array.children.map((child) => bytesOfArray(reader, child)))
  if (layoutOf(array.type).kind === 'runEnd')
    return (children[1] / Math.max(1, array.children[1].length)) * array.length
  return sum(children) + sum(await Promise.all(array.buffers.map((buffer) => reader.length(buffer))))
}

/** The same for rows `start` to `end`, from their offsets or sizes. Those that make no sense are left for the read to refuse. */
export async function bytesOfRows(
  reader: BatchReader,
  array: StoredArray,
  start: number,
  end: number,
): Promise<number> {
  if (!(start >= 0 && start < end && end <= array.length)) return 0
  const { type, buffers, children } = array
  const layout = layoutOf(type)
  const width = isLarge(type) ? 8 : 4
  const below = async (from: number, to: number): Promise<number> =>
    sum(await Promise.all(children.map((child) => bytesOfRows(reader, child, from, to))))
  if (isByteView(type)) {
    const words = elementsOf('int32', await reader.bytes(buffers[0], start * VIEW_BYTES, end * VIEW_BYTES))
    return words.reduce((total, word, at) => (at % 4 === 0 ? total + Math.max(word, 0) : total), 0)
  }
  if (isListView(type)) {
    const slots = (await readIntegers(reader, buffers[1], width, start, end)).reduce((total, size) => total + size)
    return (slots * (await bytesOfArray(reader, children[0]))) / Math.max(1, children[0].length)
  }
  if (layout.kind === 'bytes' || layout.kind === 'list') {
    const [from] = await readIntegers(reader, buffers[0], width, start, start + 1)
    const [to] = await readIntegers(reader, buffers[0], width, end, end + 1)
    return width * (end - start) + (layout.kind === 'list' ? await below(from, to) : to - from)
  }
  if (layout.kind === 'fixedList') return below(start * layout.size, end * layout.size)
  if (layout.kind === 'struct' || layout.kind === 'sparseUnion') return below(start, end)
  return ((await bytesOfArray(reader, array)) * (end - start)) / array.length
}
