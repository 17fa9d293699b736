import { Field, FixedSizeBinary } from 'apache-arrow'
import { type DType, itemSize } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import type { ArrayData } from '../arrow/array.ts'
import { asValidity, packBits } from '../arrow/bitmap.ts'
import { concatBytes } from '../arrow/concat.ts'
import { EXTENSION_METADATA, EXTENSION_NAME } from '../arrow/metadata.ts'
import { arrowTypeOf } from '../arrow/types.ts'
import type { OutputRun } from './output.ts'

/** The child of a list of elements. Arrow has no bfloat16, so that is written as Lance writes it. */
export function elementField(dtype: DType): Field {
  if (dtype !== 'bfloat16') return new Field('item', arrowTypeOf(dtype), true)
  const metadata = new Map([
    [EXTENSION_NAME, 'lance.bfloat16'],
    [EXTENSION_METADATA, ''],
  ])
  return new Field('item', new FixedSizeBinary(2), true, metadata)
}

export function rowCount(runs: OutputRun[]): number {
  return runs.reduce((rows, run) => rows + run.count, 0)
}

export function rowValidity(runs: OutputRun[]): Uint8Array | null {
  if (runs.every((run) => run.kind === 'tensors')) return null
  return packBits(concatBytes(runs.map((run) => new Uint8Array(run.count).fill(run.kind === 'null' ? 0 : 1))))
}

/** Rows of several shapes usually lie one after another already. */
function joined(parts: Uint8Array[]): Uint8Array {
  const [first] = parts
  let end = first?.byteOffset
  const follows = ({ buffer, byteOffset, length }: Uint8Array): boolean =>
    buffer === first.buffer && byteOffset + length === (end += length)
  if (!first || !parts.every(follows)) return concatBytes(parts)
  return new Uint8Array(first.buffer, first.byteOffset, end - first.byteOffset)
}

/** The elements of every row, back to back. A null row takes up `nullSlots` zeros. */
export function elementArray(runs: OutputRun[], dtype: DType, nullSlots = 0): ArrayData {
  const size = itemSize(dtype)
  const parts = runs.map((run) =>
    run.kind === 'null' ? { bytes: new Uint8Array(run.count * nullSlots * size), valid: null } : run,
  )
  const bytes = joined(parts.map((part) => part.bytes))
  const length = bytes.length / size
  const valid = parts.some((part) => part.valid)
    ? packBits(concatBytes(parts.map((part) => part.valid ?? new Uint8Array(part.bytes.length / size).fill(1))))
    : null
  const values = dtype === 'bool' ? packBits(bytes) : bytes
  return { type: elementField(dtype).type, length, validity: asValidity(valid, length), values, children: [] }
}

/** The offsets of lists, from pairs of how many lists follow and how long each is. */
export function listOffsets(lengths: [count: number, length: number][]): Int32Array {
  const offsets = new Int32Array(lengths.reduce((lists, [count]) => lists + count, 1))
  let [list, offset] = [0, 0]
  for (const [count, length] of lengths) {
    for (const end = list + count; list < end;) offsets[++list] = offset += length
  }
  if (offset >= 2 ** 31) throw new UserError('The rows are too large for a list, whose offsets are 32-bit')
  return offsets
}
