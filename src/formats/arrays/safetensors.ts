import type { DType } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import type { OpenOptions } from '../containers.ts'
import type { Context } from '../context.ts'
import { excerpt, isRecord, parseJson } from '../encodings/json.ts'
import { isShape } from '../encodings/shapes.ts'
import { type ByteSource, checkRange } from '../sources/source.ts'
import type { Table } from '../table.ts'
import { numberElement, refusedElement, storedBytes } from './header.ts'
import type { StoredArray } from './rows.ts'
import { arrayTable } from './table.ts'

// The README of huggingface/safetensors: a 64-bit length, a JSON header, then little-endian row-major elements.

const DTYPES = new Map<unknown, DType>(
  Object.entries({
    BOOL: 'bool',
    I8: 'int8',
    I16: 'int16',
    I32: 'int32',
    I64: 'int64',
    U8: 'uint8',
    U16: 'uint16',
    U32: 'uint32',
    U64: 'uint64',
    F16: 'float16',
    BF16: 'bfloat16',
    F32: 'float32',
    F64: 'float64',
  } as const),
)

export function safetensorsType(dtype: DType): string {
  return String([...DTYPES].find(([, known]) => known === dtype)![0])
}

function arrayOf(name: string, entry: unknown, source: ByteSource, dataStart: number): StoredArray {
  const { dtype, shape, data_offsets: span } = isRecord(entry) ? entry : {}
  if (!isShape(shape) || !isShape(span) || span.length !== 2) {
    throw new UserError(`The safetensors header is damaged: "${excerpt(name)}" has no valid shape and data_offsets`)
  }
  const [known, length] = [DTYPES.get(dtype), span[1] - span[0]]
  checkRange(source.length, dataStart + span[0], length)
  const element = known
    ? numberElement(known)
    : refusedElement(`elements of type ${excerpt(dtype)}, which is not supported`)
  const array = { name, element, shape, fortran: false, source, offset: dataStart + span[0] }
  if (!known)
    return typeof dtype === 'string'
      ? { ...array, verbatim: { offset: array.offset, bytes: length, type: dtype } }
      : array
  if (storedBytes(array) === length) return array
  return { ...array, element: refusedElement(`${length} bytes, but its shape needs ${storedBytes(array)}`) }
}

export async function openSafetensors(source: ByteSource, context: Context, options: OpenOptions): Promise<Table> {
  const head = await source.read(0, 8, context)
  const length = new DataView(head.buffer, head.byteOffset).getUint32(0, true)
  checkSize('The safetensors header', length, LIMITS.metadataBytes)
  const header = parseJson(new TextDecoder().decode(await source.read(8, length, context)), 'The safetensors header')
  const { __metadata__: notes, ...entries } = header as Record<string, unknown>
  const arrays = Object.entries(entries).map(([name, entry]) => arrayOf(name, entry, source, 8 + length))
  const metadata = new Map(
    Object.entries(isRecord(notes) ? notes : {}).filter(
      (note): note is [string, string] => typeof note[1] === 'string',
    ),
  )
  return arrayTable({ format: 'safetensors', codec: 'none', metadata }, arrays, options)
}
