import { type DType, DTYPE_NAMES, itemSize, swapBytes } from '../../core/tensor/dtype.ts'
import { gather } from '../../core/kernels/gather.ts'
import { identity } from '../../core/tensor/permutation.ts'
import { elementCount, type Layout } from '../../core/tensor/tensor.ts'
import { formatCount, formatShape } from '../../core/text/format.ts'
import { cutShort } from '../damage.ts'
import { makeView, transpose } from '../../core/tensor/view.ts'

export type NumberElement = { kind: 'number'; dtype: DType; size: number; bigEndian: boolean }
/** numpy's fixed-width strings, padded with zeros: UTF-32, or bytes. */
export type TextElement = { kind: 'text'; unit: 1 | 4; size: number; bigEndian: boolean }
export type ElementType = NumberElement | TextElement | { kind: 'refused'; error: string; size: 0 }

/** What an array file says about one array. */
export interface ArrayHeader {
  element: ElementType
  /** As numpy shows it, which in Fortran order is the reverse of the stored shape. */
  shape: number[]
  fortran: boolean
}

export function numberElement(dtype: DType, bigEndian = false): NumberElement {
  return { kind: 'number', dtype, size: itemSize(dtype), bigEndian }
}

export function refusedElement(holds: string): ElementType {
  return { kind: 'refused', error: `The array holds ${holds}`, size: 0 }
}

const NUMBER_KINDS = new Map(Object.entries({ i: 'int', u: 'uint', f: 'float' }))
const REFUSALS = new Map(
  Object.entries({
    O: 'pickled Python objects, which are never loaded; save it with a numeric dtype',
    c: "complex numbers, which are not supported; save x.view('float32'), or the real and imaginary parts",
    M: "datetime64 values, which are not supported; save x.view('int64')",
    m: "timedelta64 values, which are not supported; save x.view('int64')",
  }),
)

/** From a type string of numpy's array interface. A structured type has a list in its place. */
export function elementOfDescr(descr: string | undefined): ElementType {
  if (descr === undefined) return refusedElement('structured records, which are not supported; save each field alone')
  const [, order, kind = '', digits] = /^([<>|=]?)([A-Za-z])(\d{0,9})/.exec(descr) ?? []
  const [size, bigEndian] = [Number(digits), order === '>']
  if (kind === 'U') return { kind: 'text', unit: 4, size: size * 4, bigEndian }
  if (kind === 'S') return { kind: 'text', unit: 1, size, bigEndian: false }
  if (kind === 'b' && size === 1) return numberElement('bool')
  // numpy has no code for ml_dtypes' bfloat16, and saves it as two opaque bytes.
  if (kind === 'V' && size === 2) return numberElement('bfloat16', bigEndian)
  const dtype = DTYPE_NAMES.find((name) => name === `${NUMBER_KINDS.get(kind)}${size * 8}`)
  if (dtype) return numberElement(dtype, bigEndian)
  return refusedElement(REFUSALS.get(kind) ?? `elements of type "${descr}", which is not supported`)
}

export function storedBytes({ element, shape }: ArrayHeader): number {
  return elementCount(shape) * element.size
}

export function checkComplete(header: ArrayHeader, available: number): void {
  if (storedBytes(header) <= available) return
  const needs = `shape ${formatShape(header.shape)} needs ${formatCount(storedBytes(header))} bytes`
  throw cutShort(`The array is truncated: its ${needs}, but there are ${formatCount(Math.max(0, available))}`)
}

/** Fortran order is row-major order of the reversed shape, under the permutation that reverses it again. */
export function storedLayout(dtype: DType, shape: number[], fortran: boolean): Layout {
  if (!fortran || shape.length < 2) return { dtype, shape, dimNames: null, permutation: null }
  return { dtype, shape: shape.toReversed(), dimNames: null, permutation: identity(shape.length).reverse() }
}

/** The elements of `count` arrays in Fortran order, with each array in row-major order. */
export function fromFortran(bytes: Uint8Array, dtype: DType, count: number, shape: number[]): Uint8Array {
  const order = [0, ...shape.map((_, dim) => shape.length - dim)]
  return gather(bytes, transpose(makeView(dtype, [count, ...shape.toReversed()]), order))
}

/** Stored numbers as a tensor's bytes. */
export function nativeBytes({ dtype, size, bigEndian }: NumberElement, bytes: Uint8Array): Uint8Array {
  // numpy takes any byte but 0 for true.
  if (dtype === 'bool') return Uint8Array.prototype.map.call(bytes, (byte) => (byte ? 1 : 0))
  return bigEndian && size > 1 ? swapBytes(bytes, size) : bytes
}
