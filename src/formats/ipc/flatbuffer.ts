import { ByteBuffer, type Encoding } from 'flatbuffers'
import { UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'

export function damaged(cause: string): UserError {
  return new UserError(`The Arrow data is damaged: ${cause}`)
}

/** A length or position from a file. */
export function toCount(value: bigint, what: string): number {
  if (value < 0 || value > Number.MAX_SAFE_INTEGER) throw damaged(`${what} is ${value}`)
  return Number(value)
}

/** flatbuffers for JavaScript has no verifier, and reads zeros outside its bytes. This checks every access instead. */
export class CheckedBuffer extends ByteBuffer {
  private tables = 0
  private textBytes = 0

  private check(offset: number, length: number): number {
    if (offset >= 0 && length >= 0 && offset + length <= this.capacity()) return offset
    throw damaged('its metadata points outside itself')
  }

  override readUint8(offset: number): number {
    return super.readUint8(this.check(offset, 1))
  }

  override readUint16(offset: number): number {
    return super.readUint16(this.check(offset, 2))
  }

  override readInt32(offset: number): number {
    return super.readInt32(this.check(offset, 4))
  }

  override __vector_len(offset: number): number {
    const length = super.__vector_len(offset)
    this.check(this.__vector(offset), length * 4)
    return length
  }

  // Tables and strings may be shared, so a few bytes could otherwise describe a tree of any size.
  override __indirect(offset: number): number {
    if (++this.tables > this.capacity()) throw damaged('its metadata refers to itself')
    return super.__indirect(offset)
  }

  override __string(offset: number, encoding?: Encoding): string | Uint8Array {
    const length = super.__vector_len(offset)
    this.check(this.__vector(offset), length)
    checkSize("The Arrow schema's text", (this.textBytes += length), LIMITS.metadataBytes)
    return super.__string(offset, encoding)
  }
}
