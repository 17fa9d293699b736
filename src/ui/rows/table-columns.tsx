import {
  type ColumnDef,
  columnResizingFeature,
  columnSizingFeature,
  rowSortingFeature,
  tableFeatures,
} from '@tanstack/react-table'
import { Thumbnail } from '../viewer/Thumbnail.tsx'
import { CellText } from './CellText.tsx'
import { FigureCell } from './RowFigures.tsx'
import type { ShownField } from './shown-fields.ts'

export const ROW_HEIGHT = 36

export const features = tableFeatures({ columnSizingFeature, columnResizingFeature, rowSortingFeature })

/** Only the rows in view are given to the table; their cells fetch what they show. */
export interface ShownRow {
  row: number
  position: number
}

/** A column's id is what it holds, since names may repeat. */
export function tableColumns(fields: ShownField[]): ColumnDef<typeof features, ShownRow>[] {
  return fields.map((field) => ({
    id: String(field.holds),
    accessorFn: ({ row }) => row,
    enableSorting: field.comparable,
    size: initialWidth(field),
    minSize: 56,
    cell: ({ row: { original } }) =>
      typeof field.holds === 'string' ? (
        <FigureCell figure={field.holds} row={original.row} />
      ) : (
        <>
          {field.shows !== 'text' && <Thumbnail column={field.name} row={original.row} size={ROW_HEIGHT - 4} />}
          {field.shows !== 'picture' && <CellText field={field.holds} row={original.row} />}
        </>
      ),
  }))
}

function initialWidth({ name, type, shows, holds }: ShownField): number {
  if (typeof holds === 'string') return Math.min(Math.max(104, name.length * 8 + 40), 200)
  const narrow = /^(u?int(8|16|32)|bool|float(16|32)|date)/.test(type)
  const content =
    shows === 'picture'
      ? 72
      : shows === 'both'
        ? 170
        : narrow
          ? 100
          : /^(time|list|map)/.test(type)
            ? 220
            : type.endsWith('int64')
              ? 170
              : 150
  return Math.min(Math.max(content, (name.length + Math.min(type.length, 10)) * 7 + 36), 300)
}
