export function identity(rank: number): number[] {
  return Array.from({ length: rank }, (_, dim) => dim)
}

export function isPermutation(order: readonly number[], rank: number): boolean {
  return order.length === rank && identity(rank).every((dim) => order.includes(dim))
}

export function isIdentity(order: readonly number[]): boolean {
  return order.every((dim, index) => dim === index)
}

/** Files say "no permutation" in two ways: by leaving it out, and with the identity. */
export function movesDims(order: readonly number[] | null): order is readonly number[] {
  return order !== null && !isIdentity(order)
}

export function inverse(order: readonly number[]): number[] {
  return order.map((_, dim) => order.indexOf(dim))
}

/** As numpy's `transpose`: item `i` of the result is `items[order[i]]`. No order keeps them as they are. */
export function permuted<T>(items: readonly T[], order: readonly number[] | null): T[] {
  return order ? order.map((dim) => items[dim]) : [...items]
}
