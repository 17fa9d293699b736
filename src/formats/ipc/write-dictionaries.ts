import { DataType, type Dictionary, type Field } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import { formatCount } from '../../core/text/format.ts'
import type { ArrayData } from '../arrow/array.ts'
import { concatArrays } from '../arrow/concat.ts'
import {
  compactDictionary,
  dictionaryIndices,
  DictionaryMerger,
  indexCapacity,
  packIndices,
} from '../arrow/dictionary.ts'
import { emptyArray } from '../arrow/take.ts'
import { typeName } from '../arrow/type-name.ts'
import { type FlatBatch, flatten } from './flatten.ts'

/** One dictionary-encoded field of the schema being written. */
export interface Slot {
  id: number
  column: string
  type: Dictionary
  /** The dictionaries within this one's values. */
  inner: Slot[]
  /** In a file: every entry so far. */
  merger: DictionaryMerger
  /** In a stream: the dictionary that readers now hold. */
  sent?: ArrayData
}

/** A record batch, or the values of a dictionary. */
export interface FlatMessage {
  batch: FlatBatch
  dictionaryId: number | null
}

/** Numbered as `encodeSchema` numbers them. */
export function slotsOf(fields: Field[]): Slot[] {
  let count = 0
  const within = (type: DataType, column: string): Slot[] =>
    DataType.isDictionary(type)
      ? [{ id: count++, column, type, inner: within(type.dictionary, column), merger: new DictionaryMerger() }]
      : (type.children ?? []).flatMap((field) => within(field.type, column))
  return fields.flatMap((field) => within(field.type, field.name))
}

/** A stream sends a dictionary again, before the batch, whenever it changes. */
export function flattenForStream(
  types: DataType[],
  columns: ArrayData[],
  slots: Slot[],
  dictionaryId: number | null = null,
): FlatMessage[] {
  const messages: FlatMessage[] = []
  let next = 0
  const batch = flatten(types, columns, (type, given) => {
    const slot = slots[next++]
    const array = given.dictionary!.length > indexCapacity(type.indices) ? compactDictionary(given) : given
    if (slot.sent !== array.dictionary)
      messages.push(...flattenForStream([type.dictionary], [array.dictionary!], slot.inner, slot.id))
    slot.sent = array.dictionary
    return packIndices(dictionaryIndices(array), type.indices)
  })
  return [...messages, { batch, dictionaryId }]
}

/**
 * A file may not replace a dictionary, and polars reads no deltas. So rows index one merged dictionary, which is
 * written after the last batch: readers of a file find it through the footer.
 */
export function flattenForFile(types: DataType[], columns: ArrayData[], slots: Slot[]): FlatBatch {
  let next = 0
  return flatten(types, columns, (type, array) => {
    const { merger, column } = slots[next++]
    const wasEmpty = merger.length === 0
    const places = merger.add(array.dictionary!)
    const refuse = (cause: string): never => {
      throw new UserError(
        `Column "${column}" ${cause}, and an Arrow file holds one dictionary for all rows; write .arrows or .parquet instead`,
      )
    }
    if (merger.length > indexCapacity(type.indices))
      refuse(`has ${formatCount(merger.length)} categories or more, too many for its ${typeName(type.indices)} indices`)
    if (type.isOrdered && !wasEmpty && places.some((place, entry) => place < places[entry - 1]))
      refuse('has ordered categories that differ between its parts')
    return packIndices(dictionaryIndices(array, places), type.indices)
  })
}

/** The merged dictionaries of a file, each after those within its values. */
export function mergedDictionaries(slots: Slot[]): FlatMessage[] {
  return slots.flatMap(({ id, type, inner, merger }) => {
    const values = concatArrays([emptyArray(type.dictionary), ...merger.parts])
    const batch = flattenForFile([type.dictionary], [values], inner)
    return [...mergedDictionaries(inner), { batch, dictionaryId: id }]
  })
}
