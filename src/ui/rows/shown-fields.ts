import { useMemo } from 'react'
import type { TableField } from '../../jobs/table/fields.ts'
import {
  type Figure,
  FIGURE_NAMES,
  figureField,
  figureNamed,
  FIGURES,
  measuredColumns,
} from '../../jobs/table/figures.ts'
import { useDataset, useOverview, useRowOrder, useSelection } from '../../state/hooks/dataset.ts'

/** A column of the table: the data set's field of that index, or a figure of a tensor column's rows. */
export type ShownField = TableField & { holds: number | Figure }

/** Without any whose name one of the data set's own `fields` has. */
export function figureFields(column: string, fields: TableField[]): ShownField[] {
  return FIGURE_NAMES.map((figure): ShownField => {
    const name = figureField(figure, column)
    return { name, type: FIGURES[figure], path: [], shows: 'text', comparable: true, holds: figure }
  }).filter(({ name }) => figureNamed(name, fields))
}

/** `measured` is the selected column, if its figures stand beside it. */
export function useShownFields(): { fields: ShownField[]; measured: string | null } {
  const { fields: own } = useDataset()
  const selected = useSelection((state) => state.column)
  const isOn = useOverview((state) => state.showsFigures)
  const isQueried = useRowOrder(({ query }) => measuredColumns(query, own).includes(selected ?? ''))
  const measured = isOn || isQueried ? selected : null
  const fields = useMemo(
    () =>
      own.flatMap((field, holds) => [
        { ...field, holds },
        ...(field.shows !== 'text' && field.name === measured ? figureFields(measured, own) : []),
      ]),
    [own, measured],
  )
  return { fields, measured }
}
