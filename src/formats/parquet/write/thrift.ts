import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js'
import { serializeTCompactProtocol, ThriftStruct } from 'hyparquet-writer/src/thrift.js'
import { Logical, type Thrift } from '../format.ts'

/** A number is written as an i32, and a bigint as an i64. */
export function thriftBytes(value: Thrift): Uint8Array {
  const writer = new ByteWriter(64)
  serializeTCompactProtocol(writer, value)
  return writer.getBytes()
}

const COMPACT = { true: 1, false: 2, byte: 3 } as const

/** Two annotations begin with an i8, and readers refuse an i32 in its place. */
export function logicalThrift(logical: Thrift): Thrift {
  const member = [Logical.integer, Logical.variant].find((name) => logical[name])
  if (!member) return logical
  const { field_1: small, field_2: isSigned } = logical[member] as { field_1?: number; field_2?: boolean }
  const details = new ThriftStruct([
    [1, COMPACT.byte, small],
    [2, isSigned ? COMPACT.true : COMPACT.false, isSigned],
  ])
  return { [member]: details }
}
