// An INT96 timestamp is the nanoseconds within a day as an int64, then the Julian day as an int32.
import { TimeUnit } from 'apache-arrow'
import { bytesOf, elementsOf } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'

const UNIX_EPOCH_DAY = 2_440_588n
const NANOS_A_DAY = 86_400_000_000_000n

function scales(unit: TimeUnit): { tick: bigint; day: bigint } {
  const tick = 1000n ** BigInt(TimeUnit.NANOSECOND - unit)
  return { tick, day: NANOS_A_DAY / tick }
}

export function fromInt96(bytes: Uint8Array, unit: TimeUnit): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const { tick, day } = scales(unit)
  const result = new BigInt64Array(bytes.length / 12)
  for (let index = 0; index < result.length; index++) {
    const nanos = view.getBigInt64(index * 12, true)
    const value = (BigInt(view.getInt32(index * 12 + 8, true)) - UNIX_EPOCH_DAY) * day + nanos / tick
    // Spark lets microseconds wrap around 64 bits as it writes, and wrapping again undoes that.
    result[index] = value
    if (unit === TimeUnit.NANOSECOND ? result[index] !== value : nanos % tick !== 0n) {
      throw new UserError(
        'An INT96 timestamp does not fit in 64 bits without loss; save the column again with 64-bit timestamps',
      )
    }
  }
  return bytesOf(result)
}

export function toInt96(bytes: Uint8Array, unit: TimeUnit): Uint8Array {
  const values = elementsOf('int64', bytes)
  const { tick, day } = scales(unit)
  const view = new DataView(new ArrayBuffer(values.length * 12))
  values.forEach((value, index) => {
    const exact = value + UNIX_EPOCH_DAY * day
    const julian = unit === TimeUnit.NANOSECOND ? exact : BigInt.asIntN(64, exact)
    view.setBigInt64(index * 12, (julian % day) * tick, true)
    view.setInt32(index * 12 + 8, Number(julian / day), true)
  })
  return bytesOf(view)
}
