// Repetition levels come first in a page, so its rows can often be counted from a few of its bytes.
import { CODECS, Encoding } from '../format.ts'
import type { Column } from './column.ts'
import { foldRepetitions } from './fold.ts'
import { countLevel, decodeRuns } from './levels.ts'
import type { PageHeader } from './page-header.ts'
import { prefixOf } from './prefix.ts'
import { viewOf } from './thrift.ts'
import type { ByteWindow } from './window.ts'

/** The rows that start in a page, or null where only decompressing all of it will tell. */
export async function peekRows(
  window: ByteWindow,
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

async function repetitionBytes(window: ByteWindow, header: PageHeader, codec: number): Promise<Uint8Array | null> {
  if (header.v2) return window.read(header.start, header.v2.repetitionBytes)
  const prefix = header.repetitionEncoding === Encoding.rle ? await prefixOf(window, header, CODECS[codec]) : null
  const size = await prefix?.(4)
  if (!prefix || !size) return null
  const length = 4 + viewOf(size).getUint32(0, true)
  return length > header.size ? null : ((await prefix(length))?.subarray(4) ?? null)
}
