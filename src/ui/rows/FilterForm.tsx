import { Check, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { TableField } from '../../jobs/table/fields.ts'
import { type Operator, OPERATORS, type RowFilter, takesValue } from '../../jobs/table/query.ts'
import { queryRows, useRowOrder } from '../../state/row-order.ts'
import styles from './Rows.module.css'

export function FilterForm({ fields, onClose }: { fields: TableField[]; onClose: () => void }): ReactNode {
  const [filter, setFilter] = useState<RowFilter>(
    () => useRowOrder.getState().query.filters[0] ?? { field: fields[0].name, operator: '=', text: '' },
  )
  const value = useRef<HTMLInputElement>(null)
  useEffect(() => value.current?.select(), [])

  return (
    <form
      className={styles.filter}
      aria-label="Filter"
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
      onSubmit={(event) => {
        event.preventDefault()
        queryRows({ filters: [filter] })
        onClose()
      }}
    >
      <select
        aria-label="Filter column"
        value={filter.field}
        onChange={(event) => setFilter({ ...filter, field: event.target.value })}
      >
        {fields.map(({ name }, index) => (
          <option key={index} value={name}>
            {name}
          </option>
        ))}
      </select>
      <select
        aria-label="Filter operator"
        value={filter.operator}
        onChange={(event) => setFilter({ ...filter, operator: event.target.value as Operator })}
      >
        {OPERATORS.map((operator) => (
          <option key={operator}>{operator}</option>
        ))}
      </select>
      {takesValue(filter.operator) && (
        <input
          ref={value}
          aria-label="Filter value"
          placeholder="Value"
          spellCheck={false}
          value={filter.text}
          onChange={(event) => setFilter({ ...filter, text: event.target.value })}
        />
      )}
      <button className="primary icon" aria-label="Apply the filter" title="Apply the filter">
        <Check />
      </button>
      <button type="button" className="quiet icon" aria-label="Close the filter" title="Close" onClick={onClose}>
        <X />
      </button>
    </form>
  )
}
