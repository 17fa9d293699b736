/** Gives `length` bytes with any content, at a multiple of `alignment`. The caller must write all that it goes on to use. */
export type Allocate = (length: number, alignment?: number) => Uint8Array

export const allocateNew: Allocate = (length) => new Uint8Array(length)

/** So that a slightly larger need does not replace the memory. */
export function withHeadroom(length: number): number {
  return length + Math.min(Math.ceil(length / 4), 2 ** 24)
}

/** Gives the same memory each time, for buffers of which each is finished with before the next is asked for. */
export function reusing(allocate: Allocate, block = allocateNew(0)): Allocate {
  return (length) => {
    if (length > block.length) block = allocate(withHeadroom(length))
    return block.subarray(0, length)
  }
}

export function copyOf(bytes: Uint8Array, allocate: Allocate): Uint8Array {
  const copy = allocate(bytes.length)
  copy.set(bytes)
  return copy
}
