import { DataType, type Field } from 'apache-arrow'
import { type DType, exactReader } from '../../core/tensor/dtype.ts'
import { type ArrayData, isValid } from '../../formats/arrow/array.ts'
import { type CellValue, cellValue } from '../../formats/arrow/cell-value.ts'
import { dictionaryIndices } from '../../formats/arrow/dictionary.ts'
import { dtypeOf } from '../../formats/arrow/types.ts'

/** `cellValue` for a scan: numbers and 64-bit times come straight from their typed array. */
export function valueReader(array: ArrayData, field: Field): (row: number) => CellValue {
  if (array.dictionary) return perEntry(array, null, (entries) => valueReader(entries, field))
  const dtype = storedDtype(array.type)
  if (!dtype || dtype === 'bool') return (row) => cellValue(array, row, field)
  const read = exactReader(dtype, array.values!)
  return array.validity ? (row) => (isValid(array, row) ? read(row) : null) : read
}

/** The categories of an ordered dictionary, in their order; null for any other array. */
export function orderedCategories({ type, dictionary }: ArrayData, field: Field): string[] | null {
  if (!dictionary || !DataType.isDictionary(type) || !type.isOrdered) return null
  const read = valueReader(dictionary, field)
  return Array.from({ length: dictionary.length }, (_, entry) => String(read(entry)))
}

/** Works out each entry of a dictionary once, when a row first uses it. */
export function perEntry<T>(
  array: ArrayData,
  ifNull: T,
  readerOf: (entries: ArrayData) => (entry: number) => T,
): (row: number) => T {
  const [indices, read] = [dictionaryIndices(array), readerOf(array.dictionary!)]
  const known = new Map<number, T>([[-1, ifNull]])
  return (row) => {
    let value = known.get(indices[row])
    if (value === undefined) known.set(indices[row], (value = read(indices[row])))
    return value
  }
}

function storedDtype(type: DataType): DType | null {
  return DataType.isTimestamp(type) || DataType.isDuration(type) ? 'int64' : dtypeOf(type)
}
