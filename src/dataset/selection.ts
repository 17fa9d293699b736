/** Ascending row numbers, without a list of them where a rule will do. */
export interface RowSelection {
  count: number
  at(index: number): number
}

export function rowRange(start: number, count: number, step = 1): RowSelection {
  return { count, at: (index) => start + index * step }
}

export function rowList(rows: ArrayLike<number>): RowSelection {
  return { count: rows.length, at: (index) => rows[index] }
}

/** How many of the selected rows come before `row`. */
export function countBefore(selection: RowSelection, row: number): number {
  let low = 0
  let high = selection.count
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    if (selection.at(middle) < row) low = middle + 1
    else high = middle
  }
  return low
}

export function within(selection: RowSelection, start: number, end: number): RowSelection {
  const first = countBefore(selection, start)
  return { count: countBefore(selection, end) - first, at: (index) => selection.at(first + index) }
}
