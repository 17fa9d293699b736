import { ListFilter, X } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { measuredColumns } from '../../jobs/table/figures.ts'
import { isFilterable, type RowFilter, takesValue } from '../../jobs/table/query.ts'
import { useDataset, useRowOrder, useSelection } from '../../state/hooks/dataset.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { FilterForm } from './FilterForm.tsx'
import styles from './Rows.module.css'
import { figureFields } from './shown-fields.ts'

/** The filters, and a chip for each thing that narrows or orders the rows. */
export function QueryBar(): ReactNode {
  const { fields: all, rowOrder } = useDataset()
  const { queryRows } = rowOrder
  const query = useRowOrder((state) => state.query)
  const { filters, shape, only, sort } = query
  const column = useSelection((state) => state.column)
  const measured = new Set([...(column === null ? [] : [column]), ...measuredColumns(query, all)])
  const fields = [...all.filter(isFilterable), ...[...measured].flatMap((name) => figureFields(name, all))]
  const [editing, setEditing] = useState<number | null>(null)
  const button = useRef<HTMLButtonElement>(null)
  const add = (): void => setEditing(fields.length > 0 ? filters.length : null)
  useShortcut({ keys: ['/'], label: 'Filter the rows', group: 'Rows and columns' }, add)

  const close = (): void => {
    setEditing(null)
    rowOrder.clearError()
    button.current?.focus()
  }

  return (
    <div className={styles.query}>
      {fields.length > 0 && (
        <button
          ref={button}
          className="quiet"
          aria-expanded={editing !== null}
          onClick={editing === null ? add : close}
        >
          <ListFilter /> Filter
        </button>
      )}
      {editing !== null ? (
        <FilterForm key={editing} fields={fields} index={editing} onClose={close} />
      ) : (
        <>
          {only && <Chip text={only.label} onRemove={() => queryRows({ only: null })} />}
          {shape && (
            <Chip
              text={`${shape.column} is ${shape.shape.replaceAll('x', ' × ')}`}
              onRemove={() => queryRows({ shape: null })}
            />
          )}
          {filters.map((filter, index) => (
            <Chip
              key={index}
              text={filterText(filter)}
              onEdit={() => setEditing(index)}
              onRemove={() => queryRows({ filters: filters.toSpliced(index, 1) })}
            />
          ))}
          {sort && (
            <Chip
              text={`By ${sort.field}, ${sort.descending ? 'descending' : 'ascending'}`}
              onRemove={() => queryRows({ sort: null })}
            />
          )}
        </>
      )}
    </div>
  )
}

function filterText({ field, operator, text }: RowFilter): string {
  return takesValue(operator) ? `${field} ${operator} ${text || '""'}` : `${field} ${operator}`
}

function Chip({ text, onEdit, onRemove }: { text: string; onEdit?: () => void; onRemove: () => unknown }): ReactNode {
  return (
    <span className={styles.chip}>
      {onEdit ? (
        <button title="Change this filter" onClick={onEdit}>
          <span className="clip">{text}</span>
        </button>
      ) : (
        <span className="clip">{text}</span>
      )}
      <button aria-label={`Remove: ${text}`} title={`Remove: ${text}`} onClick={onRemove}>
        <X />
      </button>
    </span>
  )
}
