import { Check, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { TableField } from '../../jobs/table/fields.ts'
import { OPERATORS, type RowFilter, takesValue } from '../../jobs/table/query.ts'
import { useDataset, useRowOrder } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { Select } from '../common/Select.tsx'
import styles from './Rows.module.css'

interface FilterFormProps {
  fields: TableField[]
  /** The place of the filter to change, or the number of filters to add one. */
  index: number
  onClose: () => void
}

/** It stays open until its filter has worked, so that a mistake can be mended. */
export function FilterForm({ fields, index, onClose }: FilterFormProps): ReactNode {
  const { queryRows } = useDataset().rowOrder
  const { filters } = useRowOrder((state) => state.query)
  const [filter, setFilter] = useState<RowFilter>(filters[index] ?? { field: fields[0].name, operator: '=', text: '' })
  const value = useRef<HTMLInputElement>(null)
  useEffect(() => value.current?.select(), [])

  return (
    <form
      className={styles.filter}
      aria-label="Filter"
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
      onSubmit={(event) => {
        event.preventDefault()
        void queryRows({ filters: filters.toSpliced(index, 1, filter) }).then((worked) => worked && onClose())
      }}
    >
      <Select
        label="Filter column"
        options={fields.map(({ name }) => name)}
        value={filter.field}
        onChange={(field) => setFilter({ ...filter, field })}
      />
      <Select
        label="Filter operator"
        options={OPERATORS}
        value={filter.operator}
        onChange={(operator) => setFilter({ ...filter, operator })}
      />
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
      <IconButton className="primary icon" Icon={Check} label="Apply the filter" />
      <IconButton type="button" Icon={X} label="Close the filter" title="Close" onClick={onClose} />
    </form>
  )
}
