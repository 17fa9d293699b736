import { DataType, Dictionary, Field, Schema, Timestamp, TimeUnit, Type } from 'apache-arrow'
import { binaryOf } from '../../../core/kernels/instantiate.ts'
import { childFields, isInt128, isText, layoutOf, withChildren } from '../../arrow/types.ts'
import { decodeSchemaMessage } from '../../ipc/schema-message.ts'
import { Physical, STORED_SCHEMA } from '../format.ts'
import { isList } from '../node.ts'
import { origins } from '../origin.ts'

/**
 * Restores what Arrow's writers keep only under `ARROW:schema`. Tools that copy metadata blindly leave a stale one, so
 * each part of it is taken only where it fits what Parquet's own schema says.
 */
export function restoreSchema(fields: Field[], fileMetadata: ReadonlyMap<string, string>): Schema {
  const stored = decodeStored(fileMetadata.get(STORED_SCHEMA))
  const metadata = new Map([...(stored?.metadata ?? []), ...fileMetadata])
  metadata.delete(STORED_SCHEMA)
  // Hugging Face's note of how this file's pages were cut is no part of the schema, and would be false of an export.
  if (!stored?.metadata.has('content_defined_chunking')) metadata.delete('content_defined_chunking')
  // Spark's timestamps are microseconds, and often lie outside the years that nanoseconds reach.
  const int96Unit = [...metadata.keys()].some((key) => key.startsWith('org.apache.spark.'))
    ? TimeUnit.MICROSECOND
    : TimeUnit.NANOSECOND
  return new Schema(restoreFields(fields, stored?.fields ?? [], int96Unit), metadata)
}

function decodeStored(base64: string | undefined): Schema | null {
  if (base64 === undefined) return null
  try {
    return decodeSchemaMessage(binaryOf(base64))
  } catch {
    // The values are whole without it.
    return null
  }
}

function restoreFields(fields: Field[], stored: Field[], int96Unit: TimeUnit): Field[] {
  const byName = new Map(stored.map((field) => [field.name, field]))
  return fields.map((field, index) => {
    const match = stored[index]?.name === field.name ? stored[index] : byName.get(field.name)
    return restoreField(field, match, int96Unit).field
  })
}

interface Restored {
  type: DataType
  /** False if the stored type describes some other column, so that its extension type and metadata do too. */
  fits: boolean
}

function restoreField(field: Field, stored: Field | undefined, int96Unit: TimeUnit): { field: Field; fits: boolean } {
  const restore = childFields(field.type).length > 0 ? restoreNested : restoreLeaf
  const { type, fits } = restore(field.type, stored?.type, int96Unit)
  const origin = origins.get(field.type)
  if (origin) origins.set(type, origin)
  const metadata = new Map([...field.metadata, ...(fits && stored ? stored.metadata : [])])
  return { field: new Field(field.name, type, field.nullable, metadata), fits }
}

function restoreNested(type: DataType, stored: DataType | undefined, int96Unit: TimeUnit): Restored {
  if (DataType.isStruct(type)) {
    const fits = stored?.typeId === Type.Struct
    return { type: withChildren(type, restoreFields(type.children, fits ? stored.children : [], int96Unit)), fits }
  }
  const alike = stored && isList(layoutOf(stored)) && DataType.isMap(stored) === DataType.isMap(type)
  const child = restoreField(type.children[0], alike ? stored.children[0] : undefined, int96Unit)
  return { type: withChildren(alike ? stored : type, [child.field]), fits: child.fits }
}

function restoreLeaf(type: DataType, stored: DataType | undefined, int96Unit: TimeUnit): Restored {
  if (DataType.isDictionary(stored)) {
    const values = restoreLeaf(type, stored.dictionary as DataType, int96Unit)
    // As in pyarrow, only strings and binaries come back as dictionaries.
    if (!values.fits || layoutOf(type).kind !== 'bytes') return values
    return { type: new Dictionary(values.type, stored.indices, null, stored.isOrdered), fits: true }
  }
  if (DataType.isTimestamp(type)) {
    const known = DataType.isTimestamp(stored) ? stored : null
    if (origins.get(type)?.physical === Physical.int96) {
      const unit = known ? Math.max(known.unit, TimeUnit.MICROSECOND) : int96Unit
      return { type: new Timestamp(unit), fits: !!known }
    }
    return { type: new Timestamp(type.unit, type.timezone && (known?.timezone || type.timezone)), fits: !!known }
  }
  if (!stored) return { type, fits: false }
  if (standsFor(type, stored)) return { type: stored, fits: true }
  // Parquet lacks some units, and its first version lacks uint32, so writers change these and pyarrow leaves them so.
  return { type, fits: type.typeId === stored.typeId }
}

/** Whether `stored` is another Arrow type for the same Parquet column. */
function standsFor(type: DataType, stored: DataType): boolean {
  if (layoutOf(type).kind === 'bytes') return layoutOf(stored).kind === 'bytes' && (isText(stored) || !isText(type))
  if (DataType.isDecimal(type) && DataType.isDecimal(stored))
    return type.scale === stored.scale && type.precision === stored.precision
  // polars stores these as they are in memory, little-endian.
  if (isInt128(stored)) return DataType.isFixedSizeBinary(type) && type.byteWidth === 16
  // Before FLOAT16, polars and arrow-rs stored two plain bytes.
  if (DataType.isFixedSizeBinary(type)) return type.byteWidth === 2 && DataType.isFloat(stored) && !stored.precision
  return DataType.isInt(type) && type.bitWidth === 64 && DataType.isDuration(stored)
}
