import {
  type ColumnDef,
  columnResizingFeature,
  columnSizingFeature,
  rowSortingFeature,
  tableFeatures,
} from '@tanstack/react-table'
import { clamp } from '../common/clamp.ts'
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

/** In pixels: room for what a cell usually holds. */
function contentWidth({ type, shows }: ShownField): number {
  if (shows === 'picture') return 72
  if (shows === 'both') return 170
  if (/^(u?int(8|16|32)|bool|float(16|32)|date)/.test(type)) return 100
  if (/^(time|list|map)/.test(type)) return 220
  return type.endsWith('int64') ? 170 : 150
}

/** Wider where the heading needs it. */
function initialWidth(field: ShownField): number {
  const { name, type, holds } = field
  if (typeof holds === 'string') return clamp(name.length * 8 + 40, 104, 200)
  return clamp((name.length + Math.min(type.length, 10)) * 7 + 36, contentWidth(field), 300)
}
