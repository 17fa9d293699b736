import { elementsOf } from '../../../core/dtype.ts'
import { copyBytes } from '../bytes.ts'
import { unpackBlocks, visitRuns } from './hybrid.ts'
import type { DictionaryPage, Indices } from './page.ts'
import { damaged, viewOf } from './thrift.ts'

const WORDS = { 1: 'uint8', 2: 'uint16', 4: 'uint32' } as const

function checkIndex(index: number, dictionary: DictionaryPage): void {
  if (index >>> 0 >= dictionary.count) throw damaged('a value is not in its dictionary')
}

/** Indices `from` to `to` of a page, each within the dictionary. */
export function decodeIndices(indices: Indices, dictionary: DictionaryPage, from: number, to: number): Int32Array {
  const { encoded, bitWidth } = indices
  const result = new Int32Array(to - from)
  let at = 0
  const copy = (block: Int32Array, count: number): void => {
    for (let index = 0; index < count; index++) checkIndex((result[at++] = block[index]), dictionary)
  }
  visitRuns(encoded, bitWidth, from, to, {
    repeated(index, count) {
      checkIndex(index, dictionary)
      result.fill(index, at, (at += count))
    },
    packed: (...run) => unpackBlocks(encoded, bitWidth, run, copy),
  })
  return result
}

/** Fills `target`, which is aligned, with the `width`-byte values of a page from its value `from` on. */
export function lookUp(
  indices: Indices,
  dictionary: DictionaryPage,
  width: number,
  from: number,
  target: Uint8Array,
): void {
  const to = from + target.length / width
  if (width !== 1 && width !== 2 && width !== 4) {
    const places = decodeIndices(indices, dictionary, from, to)
    if (width === 8) return lookUpPairs(places, elementsOf('int32', dictionary.bytes), elementsOf('int32', target))
    for (let at = 0; at < places.length; at++)
      copyBytes(dictionary.bytes, places[at] * width, target, at * width, width)
    return
  }
  // Floats move as integers, which keeps the payloads of NaNs.
  const [entries, output] = [elementsOf(WORDS[width], dictionary.bytes), elementsOf(WORDS[width], target)]
  const { encoded, bitWidth } = indices
  const [source, sink] = [viewOf(encoded), viewOf(target)]
  const isBytewise = bitWidth === 8 && width === 1 && dictionary.count === 256
  let at = 0
  const copy = (block: Int32Array, count: number): void => {
    const first = at
    for (let index = 0; index < count; index++) {
      checkIndex(block[index], dictionary)
      output[first + index] = entries[block[index]]
    }
    at += count
  }
  visitRuns(encoded, bitWidth, from, to, {
    repeated(index, count) {
      checkIndex(index, dictionary)
      output.fill(entries[index], at, (at += count))
    },
    packed(offset, skip, count) {
      if (!isBytewise) return unpackBlocks(encoded, bitWidth, [offset, skip, count], copy)
      translate(source, offset + skip, dictionary.bytes, sink, at, count)
      at += count
    },
  })
}

function lookUpPairs(places: Int32Array, entries: Int32Array, output: Int32Array): void {
  for (let at = 0; at < places.length; at++) {
    output[2 * at] = entries[2 * places[at]]
    output[2 * at + 1] = entries[2 * places[at] + 1]
  }
}

/** Photos, where each byte stands for a byte. Four at a time spares most loads and stores. */
function translate(
  source: DataView,
  from: number,
  table: Uint8Array,
  target: DataView,
  to: number,
  count: number,
): void {
  let index = 0
  for (; index + 4 <= count; index += 4) {
    const word = source.getInt32(from + index, true)
    const low = table[word & 255] | (table[(word >>> 8) & 255] << 8)
    target.setInt32(to + index, low | (table[(word >>> 16) & 255] << 16) | (table[word >>> 24] << 24), true)
  }
  for (; index < count; index++) target.setUint8(to + index, table[source.getUint8(from + index)])
}
