import type { ColumnEdit } from '../export/request.ts'
import type { ColumnPass } from '../scan/column-pass.ts'
import { type Extent, EXTENTS } from './ask.ts'

/** A column's passes under earlier edits stay, so that Undo brings their findings back at once. Each row takes 48 bytes. */
const VERSIONS = { most: 6, fewest: 2, rows: 2 ** 21 }

interface Kept {
  pass: ColumnPass
  extent: Extent
  /** The edits that it was read through. */
  key: string
}

/** What was read of one data set's columns, as it stands under one set of edits. */
export interface Passes {
  get(column: string): ColumnPass | undefined
  covers(column: string, extent: Extent): boolean
  /** Unless more is known already. */
  keep(column: string, pass: ColumnPass, extent: Extent): void
}

export function createKeptPasses(): (edits: ColumnEdit[]) => Passes {
  const byColumn = new Map<string, Kept[]>()
  return (edits) => {
    const texts = new Map(edits.map((edit) => [edit.column, JSON.stringify(edit)]))
    const all = [...texts.values()].sort().join()
    // A mask is judged by its picture, and an edit may make a picture of any column.
    const keyOf = (column: string, { task }: ColumnPass): string =>
      task.standard?.sort === 'mask' ? all : (texts.get(column) ?? '')
    const find = (column: string): Kept | undefined =>
      byColumn.get(column)?.find(({ key, pass }) => key === keyOf(column, pass))
    return {
      get: (column) => find(column)?.pass,
      covers(column, extent) {
        const kept = find(column)
        return kept !== undefined && EXTENTS.indexOf(kept.extent) >= EXTENTS.indexOf(extent)
      },
      keep(column, pass, extent) {
        const known = find(column)
        if (
          known &&
          known.pass.tally.rows > pass.tally.rows &&
          EXTENTS.indexOf(known.extent) >= EXTENTS.indexOf(extent)
        )
          return
        const others = byColumn.get(column)?.filter((kept) => kept !== known) ?? []
        let rows = 0
        const versions = [{ pass, extent, key: keyOf(column, pass) }, ...others].filter((kept, index) => {
          rows += kept.pass.figures.row.length
          return index < VERSIONS.fewest || (index < VERSIONS.most && rows <= VERSIONS.rows)
        })
        byColumn.set(column, versions)
      },
    }
  }
}
