import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js'
import { UserError } from '../../../core/errors.ts'
import { metadataText } from '../../arrow/metadata.ts'
import type { Thrift } from '../format.ts'

export function damaged(cause: string): UserError {
  return new UserError(`The Parquet file is damaged: ${cause}`)
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
}

/** The structure at the start of `bytes` and its size, or null if the bytes end too soon or hold none. */
export function parseThrift(bytes: Uint8Array): { value: Thrift; size: number } | null {
  const reader = { view: viewOf(bytes), offset: 0 }
  try {
    return { value: deserializeTCompactProtocol(reader), size: reader.offset }
  } catch {
    return null
  }
}

// Thrift carries each value's type, so a damaged file can put anything in any field. These check what they take.

export function asCount(value: unknown, what: string): number {
  const count = typeof value === 'bigint' ? Number(value) : value
  if (typeof count === 'number' && Number.isSafeInteger(count) && count >= 0) return count
  throw damaged(`${what} is missing or invalid`)
}

export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'bigint' ? Number(value) : value
  return Number.isSafeInteger(number) ? (number as number) : undefined
}

export function asStruct(value: unknown): Thrift | undefined {
  return value?.constructor === Object ? (value as Thrift) : undefined
}

export function asText(value: unknown): string {
  return value instanceof Uint8Array ? metadataText(value) : ''
}
