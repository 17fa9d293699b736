import { bytesOf } from '../../../core/tensor/dtype.ts'
import { checkSize, LIMITS } from '../../../core/limits.ts'
import { copyBytes } from '../bytes.ts'
import { withHybrid } from '../kernel.ts'
import { visitRuns } from './hybrid.ts'
import { damaged } from './thrift.ts'
import type { DictionaryPage, Indices } from './page-values.ts'

/** Bounds the kernel's memory, however large a page is. */
const PIECE_VALUES = 2 ** 21

/** Indices `from` to `to` of a page, each within the dictionary. */
export function decodeIndices(
  indices: Indices,
  dictionary: Pick<DictionaryPage, 'count' | 'identity'>,
  from: number,
  to: number,
): Int32Array {
  checkSize('A range of rows', 4 * (to - from), LIMITS.tensorBytes)
  const result = new Int32Array(to - from)
  dictionary.identity ??= bytesOf(new Int32Array(dictionary.count).map((_, index) => index))
  lookUpWords(indices, dictionary.identity, 4, from, bytesOf(result))
  return result
}

/** Fills `target` with the `width`-byte values of a page from its value `from` on. */
export function lookUp(
  indices: Indices,
  dictionary: DictionaryPage,
  width: number,
  from: number,
  target: Uint8Array,
): void {
  if ([1, 2, 4, 8].includes(width)) return lookUpWords(indices, dictionary.bytes, width, from, target)
  const places = decodeIndices(indices, dictionary, from, from + target.length / width)
  for (let at = 0; at < places.length; at++) copyBytes(dictionary.bytes, places[at] * width, target, at * width, width)
}

/** `table` holds entries of 1, 2, 4 or 8 bytes. */
export function lookUpWords(
  { encoded, bitWidth }: Indices,
  table: Uint8Array,
  width: number,
  from: number,
  target: Uint8Array,
): void {
  const entries = table.length / width
  /** Each is a count, then the offset and skip of packed indices, or -1 and a repeated index. */
  let runs: number[] = []
  let [first, last, pending, done] = [0, 0, 0, 0]

  const flush = (): void => {
    withHybrid([encoded.subarray(first, last), table], pending * width, (kernel, heap, [source, tableAt, output]) => {
      for (let run = 0, to = output; run < runs.length; to += runs[run] * width, run += 3) {
        const count = runs[run]
        const offset = runs[run + 1]
        const detail = runs[run + 2]
        if (offset < 0 && detail < entries) kernel.repeat(tableAt + detail * width, count, width, to)
        else if (
          offset < 0 ||
          !kernel.lookUp(source + offset - first, detail, bitWidth, count, tableAt, entries, width, to)
        )
          throw damaged('a page holds an index or a level that is out of range')
      }
      target.set(heap.subarray(output, output + pending * width), done * width)
    })
    done += pending
    runs = []
    first = last = pending = 0
  }
  const add = (count: number, offset: number, detail: number): void => {
    runs.push(count, offset, detail)
    if ((pending += count) >= PIECE_VALUES) flush()
  }

  visitRuns(encoded, bitWidth, from, from + target.length / width, {
    repeated(index, count) {
      for (; count > 0; count -= PIECE_VALUES) add(Math.min(count, PIECE_VALUES), -1, index)
    },
    packed(offset, skip, count) {
      for (const end = skip + count; skip < end; skip += PIECE_VALUES) {
        const size = Math.min(end - skip, PIECE_VALUES)
        const group = offset + Math.floor(skip / 8) * bitWidth
        first ||= group
        last = offset + Math.ceil(((skip + size) * bitWidth) / 8)
        add(size, group, skip % 8)
      }
    },
  })
  if (pending > 0) flush()
}
