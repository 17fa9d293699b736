import { DataType } from 'apache-arrow'
import { elementsOf } from '../../../core/tensor/dtype.ts'
import type { ArrayData } from '../../arrow/array.ts'
import { sliceArray } from '../../arrow/slice.ts'
import { dtypeOf, layoutOf } from '../../arrow/types.ts'
import { Physical, type Storage, type Thrift } from '../format.ts'
import { plainBytes } from './plain.ts'

/**
 * For a column outside any list, from its values without the nulls. Only integers, dates and times get a range: readers
 * disagree on the order of NaNs and zeros, and a wrong range loses rows in silence.
 */
export function statisticsOf(values: ArrayData, nulls: number, storage: Storage): Thrift {
  const statistics = { field_3: BigInt(nulls) }
  const { type, length } = values
  const layout = layoutOf(type)
  const isInteger = storage.physical === Physical.int32 || storage.physical === Physical.int64
  if (!isInteger || layout.kind !== 'fixed' || length === 0) return statistics
  const dtype = DataType.isInt(type) ? dtypeOf(type)! : layout.width === 8 ? 'int64' : 'int32'
  const items = elementsOf(dtype, values.values!)
  let [least, most] = [0, 0]
  for (let index = 1; index < length; index++) {
    if (items[index] < items[least]) least = index
    else if (items[index] > items[most]) most = index
  }
  const plain = (index: number): Uint8Array => new Uint8Array(plainBytes(sliceArray(values, index, index + 1), storage))
  return { ...statistics, field_5: plain(most), field_6: plain(least) }
}
