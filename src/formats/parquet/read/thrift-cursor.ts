// Thrift's compact protocol, a field at a time. Footers and page headers may come by the ten thousand, and as trees of
// objects they take longer to decode than the values do.
import type { Thrift } from '../format.ts'
import { parseThrift } from './thrift.ts'

const Kind = { true: 1, false: 2, byte: 3, i16: 4, i64: 6, double: 7, binary: 8, list: 9, struct: 12 } as const
/** In place of a list's size, which then follows. */
const LONG_LIST = 15

/** Throws a RangeError where the bytes end too soon or hold no structure. Each getter passes over a value of another type. */
export class ThriftCursor {
  at: number
  private kind = 0
  private readonly bytes: Uint8Array

  constructor(bytes: Uint8Array, at = 0) {
    this.bytes = bytes
    this.at = at
  }

  /** The number of the field after `last`, or 0 at the structure's end. Its value must then be taken or skipped. */
  field(last: number): number {
    const byte = this.byte()
    this.kind = byte & 15
    if (this.kind === 0) return 0
    const id = byte >> 4 ? last + (byte >> 4) : this.zigzag()
    if (id <= 0) throw new RangeError('Invalid field')
    return id
  }

  integer(): number | undefined {
    if (this.kind < Kind.i16 || this.kind > Kind.i64) return this.skip()
    const value = this.zigzag()
    return Number.isSafeInteger(value) ? value : undefined
  }

  isFalse(): boolean {
    const { kind } = this
    this.skip()
    return kind === Kind.false
  }

  binary(): Uint8Array | undefined {
    if (this.kind !== Kind.binary) return this.skip()
    const length = this.varint()
    return this.bytes.subarray(this.at, this.advance(length))
  }

  /** If so, its fields come next. */
  isStruct(): boolean {
    if (this.kind === Kind.struct) return true
    this.skip()
    return false
  }

  /** How many structures follow, or undefined for anything but a list of them. */
  structCount(): number | undefined {
    if (this.kind !== Kind.list) return this.skip()
    const isOfStructs = (this.bytes[this.at] & 15) === Kind.struct || this.bytes[this.at] >> 4 === 0
    return isOfStructs ? this.listSize(this.byte()) : this.skip()
  }

  /** Of a cursor that stands before a sound list of structures. */
  list<T>(read: (cursor: ThriftCursor) => T): T[] {
    return Array.from({ length: this.listSize(this.byte()) }, () => read(this))
  }

  /** The structure whose fields come next, as a tree. */
  tree(): Thrift {
    const parsed = parseThrift(this.bytes.subarray(this.at))
    if (!parsed) throw new RangeError('Invalid structure')
    this.at += parsed.size
    return parsed.value
  }

  /** One integer of a structure. */
  member(wanted: number): number | undefined {
    let value: number | undefined
    if (!this.isStruct()) return value
    for (let id = this.field(0); id > 0; id = this.field(id)) {
      if (id === wanted) value = this.integer()
      else this.skip()
    }
    return value
  }

  skip(kind = this.kind): undefined {
    if (kind >= Kind.i16 && kind <= Kind.i64) while (this.byte() >= 128);
    else if (kind === Kind.binary) this.advance(this.varint())
    else if (kind === Kind.struct) this.skipStruct()
    else if (kind === Kind.list) {
      const head = this.byte()
      // In a list, a boolean takes a byte.
      const item = Math.max(head & 15, Kind.byte)
      for (let left = this.listSize(head); left > 0; left--) this.skip(item)
    } else if (kind === Kind.byte) this.advance(1)
    else if (kind === Kind.double) this.advance(8)
    else if (kind !== Kind.true && kind !== Kind.false) throw new RangeError('Invalid type')
  }

  skipStruct(): void {
    while (this.field(1) > 0) this.skip()
  }

  private listSize(head: number): number {
    return head >> 4 === LONG_LIST ? this.varint() : head >> 4
  }

  private advance(length: number): number {
    if (!((this.at += length) <= this.bytes.length)) throw new RangeError('Cut short')
    return this.at
  }

  private byte(): number {
    if (this.at >= this.bytes.length) throw new RangeError('Cut short')
    return this.bytes[this.at++]
  }

  private varint(): number {
    let byte = this.byte()
    let value = byte & 127
    for (let scale = 128; byte >= 128; scale *= 128) value += ((byte = this.byte()) & 127) * scale
    return value
  }

  private zigzag(): number {
    const value = this.varint()
    // Small results stay integers for the engine, which would otherwise box each of them.
    if (value < 2 ** 31) return (value >>> 1) ^ -(value & 1)
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2
  }
}

/** Null where `read` meets bytes that are no structure. */
export function unlessMalformed<T>(read: () => T): T | null {
  try {
    return read()
  } catch (error) {
    if (error instanceof RangeError) return null
    throw error
  }
}
