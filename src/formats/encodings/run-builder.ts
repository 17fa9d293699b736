import { itemSize } from '../../core/tensor/dtype.ts'
import { elementCount, type Run, sameItems, type Tensor, type TensorRun } from '../../core/tensor/tensor.ts'
import type { ArrayData } from '../arrow/array.ts'
import { unpackBits } from '../arrow/bitmap.ts'
import type { Declared } from './encoding.ts'

/** Gathers rows into runs that share the memory of the array of their elements. */
export class RunBuilder {
  /** Every element, in the form that a Tensor has. */
  readonly elements: Pick<Tensor, 'bytes' | 'valid'>
  readonly #declared: Declared
  readonly #runs: Run[] = []
  /** The run that the next row may join, and the elements that it covers. */
  #open: TensorRun | null = null
  #start = 0
  #end = 0

  constructor(
    declared: Declared,
    { values = new Uint8Array(), validity, length }: Pick<ArrayData, 'values' | 'validity' | 'length'>,
  ) {
    this.#declared = declared
    this.elements = {
      bytes: declared.dtype === 'bool' ? unpackBits(values, length) : values,
      valid: validity && unpackBits(validity, length),
    }
  }

  /** `count` rows whose elements follow each other from `start` on. The caller may reuse `shape`. */
  add(shape: number[], start: number, count = 1): void {
    if (!this.#open || start !== this.#end || !sameItems(this.#open.shape, shape)) {
      this.#close()
      this.#open = this.#run([...shape], 0, this.elements)
      this.#start = this.#end = start
    }
    this.#open.count += count
    this.#end += count * elementCount(shape)
  }

  /** A row whose elements had to be put together elsewhere. */
  addCopy(shape: number[], elements: Pick<Tensor, 'bytes' | 'valid'>): void {
    this.#close()
    this.#runs.push(this.#run([...shape], 1, elements))
  }

  addNull(): void {
    this.#close()
    addNullRow(this.#runs)
  }

  addInvalid(error: string): void {
    this.#close()
    this.#runs.push({ kind: 'invalid', count: 1, error })
  }

  finish(): Run[] {
    this.#close()
    return this.#runs
  }

  #run(shape: number[], count: number, { bytes, valid }: Pick<Tensor, 'bytes' | 'valid'>): TensorRun {
    const { dtype, dimNames, permutation } = this.#declared
    return { kind: 'tensors', count, dtype, shape, dimNames, permutation, bytes, valid }
  }

  #close(): void {
    const run = this.#open
    if (!run) return
    const size = itemSize(run.dtype)
    const valid = run.valid?.subarray(this.#start, this.#end)
    run.bytes = run.bytes.subarray(this.#start * size, this.#end * size)
    run.valid = valid?.includes(0) ? valid : null
    this.#runs.push(run)
    this.#open = null
  }
}

export function addNullRow(runs: Run[]): void {
  const last = runs.at(-1)
  if (last?.kind === 'null') last.count++
  else runs.push({ kind: 'null', count: 1 })
}
