import { type DType, DTYPES } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { formatTuple } from '../../core/text/format.ts'
import { cutShort } from '../damage.ts'
import { startsWith } from '../magic.ts'
import type { ByteSource } from '../sources/source.ts'
import type { Context } from '../context.ts'
import { type ArrayHeader, elementOfDescr } from './header.ts'

// The format is that of numpy/lib/format.py: this magic, a version, the header's length, then a Python dict literal.
export const NPY_MAGIC = '\x93NUMPY'
const ALIGNMENT = 64
const KINDS = { bool: 'b', int: 'i', uint: 'u', float: 'f' }

/** What comes before the row-major, little-endian elements. bfloat16 is `<V2`, as numpy saves ml_dtypes' type. */
export function npyHeader(dtype: DType, shape: readonly number[]): Uint8Array {
  const { kind, size } = DTYPES[dtype]
  return npyHeaderOf(dtype === 'bfloat16' ? '<V2' : `${size === 1 ? '|' : '<'}${KINDS[kind]}${size}`, shape)
}

/** `descr` is a type string of numpy's array interface. */
export function npyHeaderOf(descr: string, shape: readonly number[]): Uint8Array {
  const dict = `{'descr': '${descr}', 'fortran_order': False, 'shape': ${formatTuple(shape)}, }`
  const length = Math.ceil((10 + dict.length + 1) / ALIGNMENT) * ALIGNMENT - 10
  const text = `${NPY_MAGIC}\x01\x00${String.fromCharCode(length & 255, length >> 8)}${dict.padEnd(length - 1)}\n`
  return Uint8Array.from(text, (character) => character.charCodeAt(0))
}

/** Where the dict lies, from a file's first 12 bytes. The elements begin at its end. */
export function npyHeaderSpan(head: Uint8Array): { start: number; end: number } {
  if (!startsWith(head, NPY_MAGIC)) throw new UserError('It is not in the .npy format')
  if (head.length < 12) throw cutShort('The .npy data is truncated: it ends inside its header')
  const [version, view] = [head[6], new DataView(head.buffer, head.byteOffset, 12)]
  if (version < 1 || version > 3) throw new UserError(`The .npy format version ${version} is not supported`)
  const [start, length] = version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)]
  checkSize('The .npy header', length, LIMITS.metadataBytes)
  return { start, end: start + length }
}

const decoder = new TextDecoder()

export function parseNpyDict(bytes: Uint8Array): ArrayHeader {
  const text = decoder.decode(bytes)
  const descr = /['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|[[(])/.exec(text)
  const fortran = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text)
  const sizes = /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/.exec(text)
  // Python 2 wrote sizes such as "3L".
  const shape = sizes?.[1].match(/\d+/g)?.map(Number) ?? []
  if (!descr || !fortran || !sizes || !shape.every(Number.isSafeInteger)) {
    throw cutShort('The .npy header is truncated or damaged: it must give descr, fortran_order and shape')
  }
  return { element: elementOfDescr(descr[1]), shape, fortran: fortran[1] === 'True' && shape.length > 1 }
}

/** One read gets all of any ordinary header. */
const FIRST_READ = 512

export async function readNpyHeader(source: ByteSource, context: Context): Promise<ArrayHeader & { offset: number }> {
  const head = await source.read(0, Math.min(FIRST_READ, source.length), context)
  const { start, end } = npyHeaderSpan(head)
  const dict = end <= head.length ? head.subarray(start, end) : await source.read(start, end - start, context)
  return { ...parseNpyDict(dict), offset: end }
}
