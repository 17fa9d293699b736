// The numbers and structures of parquet.thrift, in apache/parquet-format.
import type { Codec } from '../table.ts'

export const MAGIC = 'PAR1'
export const STORED_SCHEMA = 'ARROW:schema'
export const FIELD_ID = 'PARQUET:field_id'

export const Physical = { boolean: 0, int32: 1, int64: 2, int96: 3, float: 4, double: 5, bytes: 6, fixed: 7 } as const
export const Repetition = { required: 0, optional: 1, repeated: 2 } as const
export const PageType = { data: 0, dictionary: 2, dataV2: 3 } as const

export const Encoding = {
  plain: 0,
  plainDictionary: 2,
  rle: 3,
  bitPacked: 4,
  deltaBinaryPacked: 5,
  deltaLengthByteArray: 6,
  deltaByteArray: 7,
  rleDictionary: 8,
  byteStreamSplit: 9,
  alp: 10,
} as const

/** The older annotations. Time and integer ones are the first of a series, by unit or by width. */
export const Converted = {
  utf8: 0,
  map: 1,
  mapKeyValue: 2,
  list: 3,
  decimal: 5,
  date: 6,
  timeMillis: 7,
  timestampMillis: 9,
  uint8: 11,
  int8: 15,
  json: 19,
  interval: 21,
} as const

/** Members of the LogicalType union. */
export const Logical = {
  string: 'field_1',
  map: 'field_2',
  list: 'field_3',
  decimal: 'field_5',
  date: 'field_6',
  time: 'field_7',
  timestamp: 'field_8',
  integer: 'field_10',
  null: 'field_11',
  json: 'field_12',
  uuid: 'field_14',
  float16: 'field_15',
  variant: 'field_16',
} as const

/** By CompressionCodec. The first LZ4 is the deprecated one, which Hadoop frames. */
export const CODECS: readonly Codec[] = ['none', 'snappy', 'gzip', 'lzo', 'brotli', 'lz4', 'zstd', 'lz4']
export const HADOOP_LZ4 = 5

/** A Thrift structure, as hyparquet reads and writes it. */
export type Thrift = { [field: `field_${number}`]: unknown }

/** How a column's values are stored, and what they mean. */
export interface Storage {
  /** Absent for a group. */
  physical?: number
  /** The bytes in a fixed-length value. */
  length?: number
  converted?: number
  scale?: number
  precision?: number
  logical?: Thrift
}

export interface SchemaElement extends Storage {
  name: string
  repetition?: number
  childCount?: number
  fieldId?: number
}

/** The bytes in a plain value; 0 for a byte array, and 1 for a boolean, which takes less. */
export function physicalWidth({ physical, length }: Storage): number {
  return [1, 4, 8, 12, 4, 8, 0, length][physical!] ?? 0
}

/** The bits that levels or indices up to `max` take. */
export function bitWidthOf(max: number): number {
  return 32 - Math.clz32(max)
}
