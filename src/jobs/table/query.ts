import type { TableField } from './fields.ts'

export const OPERATORS = ['=', '≠', '<', '≤', '>', '≥', 'contains', 'is null', 'is not null'] as const

export type Operator = (typeof OPERATORS)[number]

export interface RowFilter {
  field: string
  operator: Operator
  /** As typed. */
  text: string
}

/** Which rows to list, and in what order. A row must pass every part. */
export interface RowQuery {
  filters: RowFilter[]
  /** `shape` is a `shapeKey`. */
  shape: { column: string; shape: string } | null
  /** Ascending rows that something else picked, such as a finding. Unless sorted, the highest of `ranks` comes first. */
  only: { label: string; rows: Uint32Array; ranks?: Float64Array } | null
  sort: { field: string; descending: boolean } | null
}

export const EVERY_ROW: RowQuery = { filters: [], shape: null, only: null, sort: null }

export function takesValue(operator: Operator): boolean {
  return !operator.endsWith('null')
}

export function isFilterable({ comparable, listsClasses }: TableField): boolean {
  return comparable || Boolean(listsClasses)
}

export function isFiltered({ filters, shape, only }: RowQuery): boolean {
  return filters.length > 0 || Boolean(shape ?? only)
}

export function shapeKey(shape: readonly number[] | null): string {
  return shape ? shape.join('x') || 'scalar' : 'null'
}
