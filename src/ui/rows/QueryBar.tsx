import { ListFilter, X } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { type RowQuery, takesValue } from '../../jobs/table/query.ts'
import { useDataset } from '../../state/dataset.ts'
import { queryRows, useRowOrder } from '../../state/row-order.ts'
import { useShortcut } from '../../state/shortcuts.ts'
import { FilterForm } from './FilterForm.tsx'
import styles from './Rows.module.css'

/** The filter, and a chip for each thing that narrows or orders the rows. */
export function QueryBar(): ReactNode {
  const fields = useDataset((state) => state.fields).filter(({ comparable }) => comparable)
  const query = useRowOrder((state) => state.query)
  const [editing, setEditing] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  useShortcut({ keys: ['/'], label: 'Filter the rows', group: 'Rows and columns' }, () => setEditing(fields.length > 0))

  const close = (): void => {
    setEditing(false)
    button.current?.focus()
  }

  return (
    <div className={styles.query}>
      {fields.length > 0 && (
        <button ref={button} className="quiet" aria-expanded={editing} onClick={() => setEditing(!editing)}>
          <ListFilter /> Filter
        </button>
      )}
      {editing ? (
        <FilterForm fields={fields} onClose={close} />
      ) : (
        chipsOf(query).map(([part, text]) => (
          <button
            key={part}
            className={styles.chip}
            aria-label={`Remove: ${text}`}
            title={`Remove: ${text}`}
            onClick={() => queryRows(part === 'filter' ? { filters: [] } : { [part]: null })}
          >
            <span>{text}</span> <X />
          </button>
        ))
      )}
    </div>
  )
}

function chipsOf({ filters: [filter], shape, only, sort }: RowQuery): [string, string][] {
  const texts = {
    only: only?.label,
    shape: shape && `${shape.column} is ${shape.shape.replaceAll('x', ' × ')}`,
    filter: filter && `${filter.field} ${filter.operator} ${takesValue(filter.operator) ? filter.text || '""' : ''}`,
    sort: sort && `By ${sort.field}, ${sort.descending ? 'descending' : 'ascending'}`,
  }
  return Object.entries(texts).flatMap(([part, text]) => (text ? [[part, text.trim()]] : []))
}
