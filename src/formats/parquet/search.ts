/** The last of `low` to `high` at which `holds`, given that it holds at `low`, and nowhere after it first fails. */
export function lastWhere(low: number, high: number, holds: (index: number) => boolean): number {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (holds(middle)) low = middle
    else high = middle - 1
  }
  return low
}
