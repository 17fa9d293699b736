import { concatBytes } from '../../arrow/concat.ts'
import type { Codec } from '../../table.ts'
import type { PageHeader } from './page-header.ts'
import type { ByteWindow } from './window.ts'

/** Gives the first `length` bytes of a page once decompressed, or null if it has fewer. */
export type Prefix = (length: number) => Promise<Uint8Array | null>

const ZSTD_BLOCK = 2 ** 17

/** Null where a prefix would cost about as much as the whole page. */
export async function prefixOf(window: ByteWindow, header: PageHeader, codec: Codec): Promise<Prefix | null> {
  const size = header.end - header.start
  const stored = (from: number, length: number): Promise<Uint8Array> =>
    window.read(header.start + from, Math.min(size - from, Math.ceil(length)))
  if (codec === 'none') return async (length) => (length > size ? null : stored(0, length))
  if (codec === 'snappy') {
    // Regular levels shrink to about a twentieth, and snappy grows nothing by more than a sixth.
    return async (length) =>
      snappyPrefix(await stored(0, length / 12 + 32), length) ??
      snappyPrefix(await stored(0, length * 1.2 + 32), length)
  }
  if (codec !== 'zstd' || header.size < 3 * ZSTD_BLOCK) return null
  const decoder = (await import('../../codecs/zstd-stream.ts')).zstdDecoder()
  let [inflated, at]: [Uint8Array, number] = [new Uint8Array(), 0]
  return async (length) => {
    while (inflated.length < length) {
      const { used, output } = decoder.step(await stored(at, ZSTD_BLOCK))
      if (used + output.length === 0) return null
      inflated = concatBytes([inflated, output])
      at += used
    }
    return inflated.subarray(0, length)
  }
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
