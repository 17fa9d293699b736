import {
  Bool,
  DataType,
  type Date_,
  DateUnit,
  type Decimal,
  type Dictionary,
  type Field,
  type FixedSizeBinary,
  FixedSizeList,
  Float,
  Int,
  type Interval,
  LargeList,
  List,
  Map_,
  Precision,
  type Schema,
  Struct,
  type Time,
  Type,
  Union,
  UnionMode,
} from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import { LIMITS } from '../../core/limits.ts'
import { DTYPE_NAMES, type DType, DTYPES } from '../../core/tensor/dtype.ts'

// apache-arrow lacks these three types. Their ids are those of the format's Schema.fbs.
export const RUN_END_ENCODED = 22 as Type
export const LIST_VIEW = 25 as Type
export const LARGE_LIST_VIEW = 26 as Type

abstract class ExtraType extends DataType {
  override readonly children: Field[]
  constructor(typeId: Type, children: Field[]) {
    super(typeId)
    this.children = children
  }
}

export class ListView extends ExtraType {
  constructor(child: Field) {
    super(LIST_VIEW, [child])
  }
}

export class LargeListView extends ExtraType {
  constructor(child: Field) {
    super(LARGE_LIST_VIEW, [child])
  }
}

export class RunEndEncoded extends ExtraType {
  constructor(runEnds: Field, values: Field) {
    super(RUN_END_ENCODED, [runEnds, values])
  }
}

/** Which members of an ArrayData a type uses. `width` is in bytes; a dictionary's is that of an index. */
export type BufferLayout =
  | { kind: 'fixed' | 'dictionary'; width: number }
  | { kind: 'fixedList'; size: number }
  | { kind: 'null' | 'bool' | 'bytes' | 'list' | 'struct' | 'sparseUnion' | 'denseUnion' | 'runEnd' }

export function layoutOf(type: DataType): BufferLayout {
  switch (type.typeId) {
    case Type.Null:
      return { kind: 'null' }
    case Type.Bool:
      return { kind: 'bool' }
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return { kind: 'bytes' }
    case Type.List:
    case Type.LargeList:
    case LIST_VIEW:
    case LARGE_LIST_VIEW:
    case Type.Map:
      return { kind: 'list' }
    case Type.FixedSizeList:
      return { kind: 'fixedList', size: (type as FixedSizeList).listSize }
    case Type.Struct:
      return { kind: 'struct' }
    case Type.Union:
      return { kind: (type as Union).mode === UnionMode.Dense ? 'denseUnion' : 'sparseUnion' }
    case Type.Dictionary:
      return { kind: 'dictionary', width: (type as Dictionary).indices.bitWidth / 8 }
    case RUN_END_ENCODED:
      return { kind: 'runEnd' }
    default:
      return { kind: 'fixed', width: byteWidth(type) }
  }
}

function byteWidth(type: DataType): number {
  switch (type.typeId) {
    case Type.Int:
    case Type.Time:
    case Type.Decimal:
      return (type as Int | Time | Decimal).bitWidth / 8
    case Type.Float:
      return 2 << (type as Float).precision
    case Type.Date:
      return (type as Date_).unit === DateUnit.DAY ? 4 : 8
    case Type.Interval:
      return 4 << (type as Interval).unit
    case Type.FixedSizeBinary:
      return (type as FixedSizeBinary).byteWidth
    default:
      return 8
  }
}

export function tooDeep(): UserError {
  return new UserError(`The schema's nesting is above the limit of ${LIMITS.nesting} levels`)
}

/** polars writes these, though Arrow's integers end at 64 bits. They are kept, but are no element of a tensor. */
export function isInt128(type: DataType | undefined): boolean {
  return DataType.isInt(type) && (type.bitWidth as number) === 128
}

export function isText(type: DataType): boolean {
  return [Type.Utf8, Type.LargeUtf8, Type.Utf8View].includes(type.typeId)
}

/** Whether a file holds the type's offsets as 64-bit integers. */
export function isLarge(type: DataType): boolean {
  return [Type.LargeBinary, Type.LargeUtf8, Type.LargeList, LARGE_LIST_VIEW].includes(type.typeId)
}

/** The fields of an ArrayData's `children`: none for a dictionary, and only the values for run-end encoding. */
export function childFields(type: DataType): Field[] {
  if (type.typeId === Type.Dictionary) return []
  return type.typeId === RUN_END_ENCODED ? [type.children[1]] : (type.children ?? [])
}

/** The same kind of type with other `childFields`. */
export function withChildren(type: DataType, fields: Field[]): DataType {
  switch (type.typeId) {
    case Type.List:
      return new List(fields[0])
    case Type.LargeList:
      return new LargeList(fields[0])
    case LIST_VIEW:
      return new ListView(fields[0])
    case LARGE_LIST_VIEW:
      return new LargeListView(fields[0])
    case Type.FixedSizeList:
      return new FixedSizeList((type as FixedSizeList).listSize, fields[0])
    case Type.Map:
      return mapType(fields[0], (type as Map_).keysSorted)
    case Type.Struct:
      return new Struct(fields)
    case Type.Union:
      return new Union((type as Union).mode, (type as Union).typeIds, fields)
    case RUN_END_ENCODED:
      return new RunEndEncoded(type.children[0], fields[0])
    default:
      return type
  }
}

/** Unlike apache-arrow's constructor, this leaves the names of the entries, keys and values alone. */
export function mapType(entries: Field, keysSorted: boolean): Map_ {
  return Object.assign(new Map_(undefined as never, keysSorted), { children: [entries] })
}

export function fieldAt(schema: Schema, path: readonly number[]): Field {
  return path.slice(1).reduce<Field>((field, index) => field.type.children[index], schema.fields[path[0]])
}

/** Null for a type that is not a number or bool. bfloat16 is an extension, so it is told by its field. */
export function dtypeOf(type: DataType): DType | null {
  if (DataType.isBool(type)) return 'bool'
  if (!DataType.isInt(type) && !DataType.isFloat(type)) return null
  const kind = DataType.isFloat(type) ? 'float' : type.isSigned ? 'int' : 'uint'
  return DTYPE_NAMES.find((name) => name === `${kind}${byteWidth(type) * 8}`) ?? null
}

/** Arrow has no bfloat16. */
export function arrowTypeOf(dtype: Exclude<DType, 'bfloat16'>): DataType {
  const { kind, size } = DTYPES[dtype]
  if (kind === 'bool') return new Bool()
  if (kind === 'float') return new Float(size === 2 ? Precision.HALF : size === 4 ? Precision.SINGLE : Precision.DOUBLE)
  return new Int(kind === 'int', (size * 8) as Int['bitWidth'])
}
