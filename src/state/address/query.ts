import { UserError } from '../../core/errors.ts'
import { countRows, listRows, rangesOfRows } from '../../core/recipe/ranges.ts'
import { OPERATORS, type RowFilter, type RowQuery } from '../../jobs/table/query.ts'
import { parseRanges, rangesText } from './rows.ts'

const LINKED_ROWS = 'Linked rows'
/** A short address must not ask for gigabytes. */
const MOST_ROWS = 2 ** 25

export function writeQuery(params: URLSearchParams, { filters, shape, only, sort }: RowQuery): void {
  for (const { field, operator, text } of filters) {
    params.append('filter', field)
    params.append('filter-op', operator)
    params.append('filter-value', text)
  }
  const entries = {
    shape: shape?.shape,
    'shape-of': shape?.column,
    rows: only ? rowsText(only.rows) : undefined,
    'rows-label': only?.label === LINKED_ROWS ? undefined : only?.label,
    [sort?.descending ? 'sort-down' : 'sort']: sort?.field,
  }
  for (const [key, text] of Object.entries(entries)) if (text !== undefined) params.set(key, text)
}

/** `column` is the selected one. */
export function readQuery(params: URLSearchParams, column: string | null): RowQuery {
  const shape = params.get('shape')
  const rows = params.get('rows')
  const sorted = params.get('sort') ?? params.get('sort-down')
  const filterOf = (field: string, index: number): RowFilter => {
    const operator = OPERATORS.find((known) => known === (params.getAll('filter-op')[index] ?? '='))
    if (!operator) throw new UserError(`A filter's operator is one of: ${OPERATORS.join(', ')}`)
    return { field, operator, text: params.getAll('filter-value')[index] ?? '' }
  }
  return {
    filters: params.getAll('filter').map(filterOf),
    shape: shape ? { shape, column: params.get('shape-of') ?? column ?? '' } : null,
    only: rows ? { label: params.get('rows-label') ?? LINKED_ROWS, rows: parseRows(rows) } : null,
    sort: sorted === null ? null : { field: sorted, descending: !params.has('sort') },
  }
}

const texts = new WeakMap<Uint32Array, string>()

/** Remembered, since the address is written several times a second. */
function rowsText(rows: Uint32Array): string {
  if (!texts.has(rows)) texts.set(rows, rangesText(rangesOfRows(rows)))
  return texts.get(rows)!
}

function parseRows(text: string): Uint32Array {
  const ranges = parseRanges([text])
  if (countRows(ranges) > MOST_ROWS) throw new UserError('The list of rows is too long')
  return listRows(ranges)
}
