import { type Header, useTable } from '@tanstack/react-table'
import { ArrowDown, ArrowUp } from 'lucide-react'
import { type ReactNode, startTransition, useEffect, useId, useMemo, useRef } from 'react'
import { formatCount } from '../../core/text/format.ts'
import { useDataset, useInfo, useListedRows, useRowOrder, useSelection } from '../../state/hooks/dataset.ts'
import { RowMarks, useMarksWidth } from '../rules/RowMarks.tsx'
import { useRowClick } from '../rules/use-row-click.ts'
import { MeasuredRows } from './RowFigures.tsx'
import { RowsFrame } from './RowsFrame.tsx'
import styles from './RowTable.module.css'
import { type ShownField, useShownFields } from './shown-fields.ts'
import { features, ROW_HEIGHT, type ShownRow, tableColumns } from './table-columns.tsx'
import { useVirtualScroll } from './use-virtual-scroll.ts'

const HEAD_HEIGHT = 26

export function RowTable(): ReactNode {
  const { select } = useDataset().selection
  const { fields, measured } = useShownFields()
  const onRowClick = useRowClick()
  const numberWidth = Math.max(formatCount(useInfo().rows).length * 7.5 + 22, 48) + useMarksWidth()
  const { count, order, position: selected } = useListedRows()
  const scroller = useRef<HTMLDivElement>(null)
  const { first, end, contentHeight, topOf, scrollLeft, width, reveal } = useVirtualScroll(
    scroller,
    count,
    ROW_HEIGHT,
    HEAD_HEIGHT,
  )
  useEffect(() => {
    // As a transition, so that building a screen of rows never holds up the picture.
    startTransition(() => reveal(Math.max(selected, 0)))
  }, [reveal, selected, order])

  const table = useRowTable(fields, order, first, end)
  const headers = table.getLeafHeaders()
  const [from, to, skipped] = columnsInView(headers, scrollLeft, width)
  const id = useId()
  const { rows } = table.getRowModel()

  return (
    <RowsFrame isEmpty={count === 0}>
      <div
        ref={scroller}
        className={styles.scroller}
        role="grid"
        aria-label="Row table"
        aria-rowcount={count + 1}
        aria-colcount={fields.length + 1}
        aria-activedescendant={selected >= first && selected < end ? `${id}${selected}` : undefined}
        tabIndex={0}
      >
        <div role="rowgroup" className={styles.head} style={{ width: numberWidth + table.getTotalSize() }}>
          <div role="row" aria-rowindex={1} className={styles.row} style={{ height: HEAD_HEIGHT }}>
            <div role="columnheader" className={styles.number} style={{ width: numberWidth, marginRight: skipped }}>
              Row
            </div>
            {headers.slice(from, to).map((header) => (
              <ColumnHead key={header.id} header={header} field={fields[header.index]} />
            ))}
          </div>
        </div>
        <div
          role="rowgroup"
          className={styles.body}
          style={{ height: contentHeight, width: numberWidth + table.getTotalSize() }}
        >
          <MeasuredRows column={measured} rows={rows.map(({ original }) => original.row)}>
            {rows.map((tableRow) => {
              const { row, position } = tableRow.original
              const cells = tableRow.getAllCells().slice(from, to)
              return (
                <div
                  key={row}
                  id={`${id}${position}`}
                  role="row"
                  aria-rowindex={position + 2}
                  aria-selected={position === selected}
                  className={styles.row}
                  style={{ top: topOf(position), height: ROW_HEIGHT }}
                  onClick={(event) => onRowClick(row, event)}
                >
                  <div role="rowheader" className={styles.number} style={{ width: numberWidth, marginRight: skipped }}>
                    <RowMarks row={row} />
                    {formatCount(row)}
                  </div>
                  {cells.map((cell, at) => (
                    <div
                      key={cell.id}
                      role="gridcell"
                      aria-colindex={from + at + 2}
                      style={{ width: cell.column.getSize() }}
                      onClick={() => fields[from + at].shows !== 'text' && select({ column: fields[from + at].name })}
                    >
                      <table.FlexRender cell={cell} />
                    </div>
                  ))}
                </div>
              )
            })}
          </MeasuredRows>
        </div>
      </div>
    </RowsFrame>
  )
}

/** The worker sorts, so the table only shows the order and asks for another. */
function useRowTable(fields: ShownField[], order: Uint32Array | null, first: number, end: number) {
  const { queryRows } = useDataset().rowOrder
  const sort = useRowOrder(({ query }) => query.sort)
  const columns = useMemo(() => tableColumns(fields), [fields])
  const data = useMemo(
    () =>
      Array.from({ length: end - first }, (_, at) => ({
        position: first + at,
        row: order?.[first + at] ?? first + at,
      })),
    [order, first, end],
  )
  const sorting = useMemo(() => {
    const sorted = fields.find(({ name }) => name === sort?.field)
    return sorted ? [{ id: String(sorted.holds), desc: sort!.descending }] : []
  }, [fields, sort])
  return useTable({
    features,
    columns,
    data,
    getRowId: ({ row }) => String(row),
    columnResizeMode: 'onChange',
    manualSorting: true,
    enableMultiSort: false,
    sortDescFirst: false,
    state: { sorting },
    onSortingChange(change) {
      const [next] = typeof change === 'function' ? change(sorting) : change
      const sorted = fields.find(({ holds }) => String(holds) === next?.id)
      void queryRows({ sort: sorted ? { field: sorted.name, descending: next.desc } : null })
    },
  })
}

/** The first column in view, the one after the last, and the width of those before them. */
function columnsInView(headers: { getSize(): number }[], left: number, width: number): [number, number, number] {
  let [from, to, skipped] = [0, 0, 0]
  for (let edge = 0; to < headers.length && edge < left + width; to++) {
    edge += headers[to].getSize()
    if (edge < left) [from, skipped] = [to + 1, edge]
  }
  return [from, to, skipped]
}

function ColumnHead({ header, field }: { header: Header<typeof features, ShownRow>; field: ShownField }): ReactNode {
  const { select } = useDataset().selection
  const isSelected = useSelection(({ column }) => field.shows !== 'text' && column === field.name)
  const sorted = header.column.getIsSorted()
  return (
    <div
      role="columnheader"
      aria-colindex={header.index + 2}
      aria-sort={sorted ? `${sorted}ending` : undefined}
      data-selected={isSelected}
      style={{ width: header.getSize() }}
    >
      <button
        title={`${field.name}: ${field.type}. Click to ${field.comparable ? 'sort' : 'show'}`}
        onClick={
          header.column.getCanSort()
            ? header.column.getToggleSortingHandler()
            : () => field.shows !== 'text' && select({ column: field.name })
        }
      >
        <b className="clip">{field.name}</b>{' '}
        <small className="clip">{typeof field.holds === 'number' && field.type}</small>
        {sorted && (sorted === 'asc' ? <ArrowUp /> : <ArrowDown />)}
      </button>
      <div className={styles.grip} onMouseDown={header.getResizeHandler()} onTouchStart={header.getResizeHandler()} />
    </div>
  )
}
