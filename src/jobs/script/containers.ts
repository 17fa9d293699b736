import { DataType, type Field, type Timestamp } from 'apache-arrow'
import { extensionName } from '../../formats/arrow/metadata.ts'
import { isInt128 } from '../../formats/arrow/types.ts'
import { CONTAINERS } from '../../formats/containers.ts'
import { listItem } from '../../formats/encodings/storage.ts'
import { Physical } from '../../formats/parquet/format.ts'
import { origins } from '../../formats/parquet/origin.ts'
import type { Format, Table } from '../../formats/table.ts'
import type { OpenOptions } from '../../dataset/dataset.ts'
import { bound, type Code, code, tuple } from './literal.ts'
import { cannotScript } from './refusal.ts'
import type { ExportSpec } from '../export/spec.ts'

/** By `TimeUnit`. */
const UNITS = ['s', 'ms', 'us', 'ns']

/** Those that python/read_arrays.py opens. */
const ARRAY_READERS: Format[] = ['npy', 'npz', 'safetensors', 'raw']

function typesIn(fields: Field[]): DataType[] {
  return fields.flatMap(({ type }) => [type, ...typesIn(type.children ?? [])])
}

function isInt96(type: DataType): type is Timestamp {
  return origins.get(type)?.physical === Physical.int96
}

/** The Python that reads a file like this one as batches. */
export function fileReader({ format, schema, arrays, unreadable }: Table, { rowMajor }: OpenOptions): Code {
  const holding = (test: (type: DataType) => boolean): Field | undefined =>
    schema.fields.find((field) => typesIn([field]).some(test))
  const wide = holding(isInt128)
  if (wide) throw cannotScript(`read "${wide.name}": pyarrow has no 128-bit integers`)
  if (format === 'parquet') {
    const interval = holding((type) => DataType.isInterval(type))
    if (interval) throw cannotScript(`read "${interval.name}": pyarrow takes Parquet's intervals for plain bytes`)
    const int96 = typesIn(schema.fields).find(isInt96)
    return bound('read_parquet', { int96_unit: int96 && UNITS[int96.unit] })
  }
  if (format === 'arrow' || format === 'arrows') return code('read_ipc')
  if (!ARRAY_READERS.includes(format)) throw cannotScript(`read the format "${CONTAINERS[format].label}"`)
  if (format === 'raw' && !extensionName(schema.fields[0])) throw cannotScript('read so large a file as raw bytes')
  const fields = schema.fields.filter((_, index) => !unreadable.has(index))
  const plain = fields.filter((field) => !listItem(field)).map(({ name }) => name)
  return bound('read_arrays', {
    container: code(`open_${format}`),
    names: fields.map(({ name }) => name),
    rows_axis: arrays?.rowsAxis === 'on' || undefined,
    plain: plain.length > 0 ? tuple(plain) : undefined,
    row_major: rowMajor || undefined,
  })
}

/** The Python that writes these fields as Parquet or Arrow IPC. */
export function tableWriter({ target, codec }: ExportSpec, fields: Field[]): Code {
  const types = typesIn(fields)
  if (target !== 'parquet') {
    return bound('write_ipc', {
      new: code(target === 'arrow' ? 'pa.ipc.new_file' : 'pa.ipc.new_stream'),
      codec: codec === 'none' ? null : codec,
      prepare:
        target === 'arrow' && types.some((type) => DataType.isDictionary(type))
          ? code('with_growing_dictionaries')
          : undefined,
    })
  }
  const empty = fields.find((field) =>
    typesIn([field]).some((type) => DataType.isFixedSizeList(type) && !type.listSize),
  )
  if (empty)
    throw cannotScript(`write "${empty.name}" to Parquet: pyarrow puts a null in each fixed-size list of size 0`)
  const int96 = types.some(isInt96)
  if (int96 && !types.filter((type) => DataType.isTimestamp(type)).every(isInt96))
    throw cannotScript('write INT96 and 64-bit timestamps to one Parquet file')
  return bound('write_parquet', { codec, int96: int96 || undefined })
}
