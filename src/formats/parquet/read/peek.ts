// Repetition levels come first in a page, so its rows can often be counted from a few of its bytes.
import { CODECS, Encoding } from '../format.ts'
import type { Column } from './column.ts'
import { foldRepetitions } from './fold.ts'
import { countLevel, decodeRuns } from './levels.ts'
import type { PageHeader } from './page-header.ts'
import { viewOf } from './thrift.ts'
import type { Window } from './window.ts'

/** The rows that start in a page, or null where only decompressing all of it will tell. */
export async function peekRows(
  window: Window,
  header: PageHeader,
  column: Column,
  codec: number,
): Promise<number | null> {
  const levels = await repetitionBytes(window, header, codec)
  if (!levels) return null
  const max = column.leaf.repetition
  const runs = foldRepetitions(levels, max, header.entries) ?? decodeRuns(levels, Encoding.rle, max, header.entries)
  return countLevel(runs, 0)
}

async function repetitionBytes(window: Window, header: PageHeader, codec: number): Promise<Uint8Array | null> {
  if (header.v2) return window.read(header.start, header.v2.repetitionBytes)
  const name = CODECS[codec]
  if (header.repetitionEncoding !== Encoding.rle || (name !== 'none' && name !== 'snappy')) return null
  const leading = async (length: number): Promise<Uint8Array | null> => {
    if (length > header.size) return null
    const stored = (bytes: number): Promise<Uint8Array> =>
      window.read(header.start, Math.min(header.end - header.start, Math.ceil(bytes)))
    if (name === 'none') return header.end - header.start < length ? null : stored(length)
    // Regular levels shrink to about a twentieth, and snappy grows nothing by more than a sixth.
    return snappyPrefix(await stored(length / 12 + 32), length) ?? snappyPrefix(await stored(length * 1.2 + 32), length)
  }
  const size = await leading(4)
  return size && ((await leading(4 + viewOf(size).getUint32(0, true)))?.subarray(4) ?? null)
}

/** The first `length` bytes of a snappy block (format_description.txt), or null if `input` does not reach so far. */
function snappyPrefix(input: Uint8Array, length: number): Uint8Array | null {
  const output = new Uint8Array(length)
  let at = input.findIndex((byte) => byte < 128) + 1
  const next = (bytes: number): number => {
    let value = 0
    for (let byte = 0; byte < bytes; byte++) value += input[at++] * 256 ** byte
    return value
  }
  for (let done = 0; done < length;) {
    const tag = input[at++]
    const [kind, rest] = [tag & 3, tag >>> 2]
    const size = kind === 1 ? (rest & 7) + 4 : 1 + (kind === 0 && rest >= 60 ? next(rest - 59) : rest)
    const back = kind === 0 ? 0 : kind === 1 ? (rest >>> 3) * 256 + next(1) : next(2 * kind - 2)
    const end = Math.min(done + size, length)
    if (at + (kind === 0 ? end - done : 0) > input.length || at > input.length || back > done) return null
    if (kind !== 0 && back === 0) return null
    if (kind === 0) while (done < end) output[done++] = input[at++]
    else for (; done < end; done++) output[done] = output[done - back]
  }
  return output
}
