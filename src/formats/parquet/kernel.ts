import binary from '../../core/kernels/generated/hybrid.ts'
import { instantiate, lender } from '../../core/kernels/instantiate.ts'

/** See `core/kernels/assembly/hybrid.ts`. */
interface Hybrid {
  lookUp(
    from: number,
    skip: number,
    bitWidth: number,
    count: number,
    table: number,
    entries: number,
    width: number,
    to: number,
  ): number
  repeat(from: number, count: number, width: number, to: number): void
  foldLevels(from: number, count: number, innermost: number, counts: number, sizes: number): number
  mark(from: number, count: number, width: number, seen: number): void
  encode(from: number, count: number, width: number, table: number, bitWidth: number, to: number): number
}

const SLACK = 16
const lend = lender(() => instantiate<Hybrid>(binary))

/** Copies `inputs` into the kernel's memory. `job` gets their addresses, and last that of `room` bytes for its output. */
export function withHybrid<T>(
  inputs: Uint8Array[],
  room: number,
  job: (kernel: Hybrid, heap: Uint8Array, addresses: number[]) => T,
): T {
  const bytes = inputs.reduce((sum, input) => sum + input.length + SLACK, room + SLACK)
  return lend(bytes, ({ exports, base, reserve }) => {
    const heap = reserve(bytes)
    const addresses = [base]
    for (const input of inputs) {
      heap.set(input, addresses.at(-1))
      addresses.push(addresses.at(-1)! + input.length + SLACK)
    }
    return job(exports, heap, addresses)
  })
}
