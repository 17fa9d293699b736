import * as arrow from 'apache-arrow'
import { Encoding } from 'flatbuffers'
import { UserError } from '../../core/errors.ts'
import { LIMITS } from '../../core/limits.ts'
import { metadataText } from '../arrow/metadata.ts'
import { isInt128, LargeListView, ListView, mapType, RunEndEncoded, tooDeep } from '../arrow/types.ts'
import * as fb from './fb.ts'
import { damaged } from './flatbuffer.ts'

/** The file's id of each dictionary. Fields may share one, which apache-arrow's own `id` does not allow. */
export type DictionaryIds = Map<arrow.Dictionary, bigint>

export function decodeSchema(schema: fb.Schema, ids: DictionaryIds = new Map()): arrow.Schema {
  const fields = Array.from({ length: schema.fieldsLength() }, (_, index) => decodeField(schema.fields(index)!, ids, 1))
  return new arrow.Schema(fields, decodeMetadata(schema))
}

function text(bytes: string | Uint8Array | null): string {
  return bytes ? metadataText(bytes as Uint8Array) : ''
}

function decodeMetadata(owner: fb.Schema | fb.Field): Map<string, string> {
  const pairs = Array.from({ length: owner.customMetadataLength() }, (_, index) => owner.customMetadata(index)!)
  return new Map(pairs.map((pair) => [text(pair.key(Encoding.UTF8_BYTES)), text(pair.value(Encoding.UTF8_BYTES))]))
}

function decodeField(field: fb.Field, ids: DictionaryIds, depth: number): arrow.Field {
  if (depth > LIMITS.nesting) throw tooDeep()
  const name = text(field.name(Encoding.UTF8_BYTES))
  const children = Array.from({ length: field.childrenLength() }, (_, index) =>
    decodeField(field.children(index)!, ids, depth + 1),
  )
  let type = decodeType(field, name, children)
  const encoding = field.dictionary()
  if (encoding) {
    const indexType = encoding.indexType()
    const indices = (indexType ? decodeInt(indexType) : new arrow.Int32()) as arrow.Int32
    if (isInt128(indices)) throw damaged(`the indices of field "${name}" are too wide`)
    const dictionary = new arrow.Dictionary(type, indices, null, encoding.isOrdered())
    ids.set(dictionary, encoding.id())
    type = dictionary
  }
  return new arrow.Field(name, type, field.nullable(), decodeMetadata(field))
}

function oneOf<const T extends number>(value: number, allowed: readonly T[], what: string): T {
  if (allowed.includes(value as T)) return value as T
  throw damaged(`the schema gives ${value} as ${what}`)
}

function size(value: number): number {
  if (value < 0) throw damaged(`the schema gives ${value} as a size`)
  return value
}

function decodeInt(int: fb.Int): arrow.Int {
  const width = oneOf(int.bitWidth(), [8, 16, 32, 64, 128], "an integer's width")
  return new arrow.Int(int.isSigned(), width as arrow.Int['bitWidth'])
}

function timeUnit(table: { unit(): number }): arrow.TimeUnit {
  return oneOf(table.unit(), [0, 1, 2, 3], 'a unit of time')
}

const PLAIN_TYPES = new Map<fb.Type, new () => arrow.DataType>([
  [fb.Type.Null, arrow.Null],
  [fb.Type.Bool, arrow.Bool],
  [fb.Type.Binary, arrow.Binary],
  [fb.Type.LargeBinary, arrow.LargeBinary],
  [fb.Type.BinaryView, arrow.BinaryView],
  [fb.Type.Utf8, arrow.Utf8],
  [fb.Type.LargeUtf8, arrow.LargeUtf8],
  [fb.Type.Utf8View, arrow.Utf8View],
])

const LIST_TYPES = new Map<fb.Type, new (child: arrow.Field) => arrow.DataType>([
  [fb.Type.List, arrow.List],
  [fb.Type.LargeList, arrow.LargeList],
  [fb.Type.ListView, ListView],
  [fb.Type.LargeListView, LargeListView],
])

function decodeType(field: fb.Field, name: string, children: arrow.Field[]): arrow.DataType {
  const require = (holds: boolean): void => {
    if (!holds) throw damaged(`the type of field "${name}" is malformed`)
  }
  const details = <T>(table: T): T => {
    require(field.type(table) !== null)
    return table
  }
  const onlyChild = (): arrow.Field => {
    require(children.length === 1)
    return children[0]
  }
  const id = field.typeType()
  const [Plain, List] = [PLAIN_TYPES.get(id), LIST_TYPES.get(id)]
  if (Plain) return new Plain()
  if (List) return new List(onlyChild())
  switch (id) {
    case fb.Type.Int:
      return decodeInt(details(new fb.Int()))
    case fb.Type.FloatingPoint:
      return new arrow.Float(oneOf(details(new fb.FloatingPoint()).precision(), [0, 1, 2], "a float's precision"))
    case fb.Type.Decimal: {
      const decimal = details(new fb.Decimal())
      const width = oneOf(decimal.bitWidth(), [32, 64, 128, 256], "a decimal's width")
      return new arrow.Decimal(decimal.scale(), decimal.precision(), width)
    }
    case fb.Type.Date:
      return new arrow.Date_(oneOf(details(new fb.Date()).unit(), [0, 1], "a date's unit"))
    case fb.Type.Time: {
      const time = details(new fb.Time())
      return new arrow.Time(timeUnit(time), oneOf(time.bitWidth(), [32, 64], "a time's width"))
    }
    case fb.Type.Timestamp: {
      const timestamp = details(new fb.Timestamp())
      return new arrow.Timestamp(timeUnit(timestamp), timestamp.timezone())
    }
    case fb.Type.Duration:
      return new arrow.Duration(timeUnit(details(new fb.Duration())))
    case fb.Type.Interval:
      return new arrow.Interval(oneOf(details(new fb.Interval()).unit(), [0, 1, 2], "an interval's unit"))
    case fb.Type.FixedSizeBinary:
      return new arrow.FixedSizeBinary(size(details(new fb.FixedSizeBinary()).byteWidth()))
    case fb.Type.FixedSizeList:
      return new arrow.FixedSizeList(size(details(new fb.FixedSizeList()).listSize()), onlyChild())
    case fb.Type.Struct_:
      return new arrow.Struct(children)
    case fb.Type.Map:
      require(arrow.DataType.isStruct(onlyChild().type) && children[0].type.children.length === 2)
      return mapType(children[0], details(new fb.Map()).keysSorted())
    case fb.Type.Union: {
      const union = details(new fb.Union())
      const typeIds = children.map((_, index) => (union.typeIdsLength() > 0 ? union.typeIds(index)! : index))
      require(new Set(typeIds.filter((typeId) => typeId >= 0 && typeId < 128)).size === children.length)
      return new arrow.Union(oneOf(union.mode(), [0, 1], "a union's mode"), typeIds, children)
    }
    case fb.Type.RunEndEncoded:
      require(children.length === 2 && arrow.DataType.isInt(children[0].type) && !isInt128(children[0].type))
      return new RunEndEncoded(children[0], children[1])
    default:
      throw new UserError(`Field "${name}" has the unknown Arrow type ${id}: the file is damaged, or of a newer format`)
  }
}
