import type { ReactNode } from 'react'
import { formatCount } from '../../core/text/format.ts'
import type { Codec } from '../../formats/table.ts'
import { type Target, TARGET_NAMES, TARGETS } from '../../formats/writers/targets.ts'
import { type ExportOptions, isFolder } from '../../state/dataset/export-options.ts'
import { useDataset, useExportOptions, useIsFiltered, useListedRows } from '../../state/hooks/dataset.ts'
import styles from './Export.module.css'

/** `codec` is the one that the export would use. */
export function FileOptions({ codec }: { codec?: Codec }): ReactNode {
  const dataset = useDataset()
  const { info } = dataset
  const set = dataset.exportOptions.setState
  const { target, rows, typedRows, folder, drop } = useExportOptions((state) => state)
  const [isFiltered, { count }] = [useIsFiltered(), useListedRows()]
  const names = info.fields
    .map(({ name }) => name)
    .filter((name) => !(folder && rows === 'all' && info.partitions.includes(name)))
  const chosenRows = rows === 'filtered' && !isFiltered ? 'all' : rows

  return (
    <>
      <div className={styles.options}>
        <label>
          Format
          <select value={target} onChange={(event) => set({ target: event.target.value as Target })}>
            {TARGET_NAMES.map((name) => (
              <option key={name} value={name}>
                {TARGETS[name].label}
              </option>
            ))}
          </select>
        </label>
        <label>
          Compression
          <select
            value={codec ?? ''}
            disabled={target === 'npy'}
            onChange={(event) => set({ codec: event.target.value as Codec })}
          >
            {!codec && <option value="" />}
            {TARGETS[target].codecs.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label>
          Rows
          <select value={chosenRows} onChange={(event) => set({ rows: event.target.value as ExportOptions['rows'] })}>
            <option value="all">All {formatCount(info.rows)}</option>
            {isFiltered && <option value="filtered">The {formatCount(count)} filtered</option>}
            <option value="typed">A range or list</option>
          </select>
        </label>
        {chosenRows === 'typed' && (
          <label>
            Row numbers
            <input
              className="mono"
              placeholder="100:200 or 1,5,7"
              value={typedRows}
              onChange={(event) => set({ typedRows: event.target.value })}
            />
          </label>
        )}
        {chosenRows === 'all' && isFolder(dataset) && (
          <label>
            Files
            <select value={String(folder)} onChange={(event) => set({ folder: event.target.value === 'true' })}>
              <option value="true">A zip folder</option>
              <option value="false">One file</option>
            </select>
          </label>
        )}
      </div>
      {target !== 'npy' && names.length > 1 && (
        <details className={styles.fold}>
          <summary>
            {drop.length > 0 ? `Columns: ${drop.length} left out` : 'Columns: all kept, with their metadata'}
          </summary>
          <div className={styles.fields}>
            {names.map((name, index) => (
              <label key={index} className="row">
                <input
                  type="checkbox"
                  checked={!drop.includes(name)}
                  onChange={(event) =>
                    set({ drop: event.target.checked ? drop.filter((other) => other !== name) : [...drop, name] })
                  }
                />
                {name}
              </label>
            ))}
          </div>
        </details>
      )}
    </>
  )
}
