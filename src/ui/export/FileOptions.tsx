import type { ReactNode } from 'react'
import { formatCount } from '../../core/text/format.ts'
import { baseOf } from '../../dataset/shards/names.ts'
import type { Codec } from '../../formats/table.ts'
import { TARGET_NAMES, TARGETS } from '../../formats/writers/targets.ts'
import { EPISODE_FIELD } from '../../jobs/export/episode-field.ts'
import { type ExportOptions, type Extent, extentsOf } from '../../state/dataset/export-options.ts'
import { useDataset, useExportOptions, useIsFiltered, useListedRows } from '../../state/hooks/dataset.ts'
import { Checkbox } from '../common/Checkbox.tsx'
import { Field } from '../common/Field.tsx'
import { Select } from '../common/Select.tsx'
import styles from './Export.module.css'

const TYPED = {
  typed: { label: 'Row numbers', placeholder: '100:200 or 1,5,7' },
  except: { label: 'Rows to leave out', placeholder: '7,33,90:151' },
  episodes: { label: 'Episodes to leave out', placeholder: '3,5' },
}

/** `codec` is the one that the export would use. */
export function FileOptions({ codec }: { codec?: Codec }): ReactNode {
  const dataset = useDataset()
  const { info } = dataset
  const set = dataset.exportOptions.setState
  const { target, rows, typedRows, extent, drop } = useExportOptions()
  const isFiltered = useIsFiltered()
  const { count } = useListedRows()
  const extents = extentsOf(dataset)
  const { collection, member } = dataset.source
  const { members } = collection
  // Every config may have a file of the same name.
  const ownName = member.config && member.split ? `${member.config}/${member.split}` : baseOf(info.name)
  const own = members.length > 1 ? ownName : null
  const extentLabels: Record<Extent, string> = {
    folder: own
      ? `A zip of the folder, with the edits in all ${formatCount(members.length)} data sets`
      : 'A zip of the folder',
    own: `A zip of the folder, with the edits only in ${own}`,
    file: own ? `One file, of ${own} alone` : 'One file',
  }
  const { bareArray, codecs } = TARGETS[target]
  const names = info.fields
    .map(({ name }) => name)
    .filter((name) => extent === 'file' || !info.partitions.includes(name))
  const chosenRows = rows === 'filtered' && !isFiltered ? 'all' : rows

  return (
    <>
      <div className={styles.options}>
        <label>
          Format
          <Select
            options={TARGET_NAMES.map((name) => [name, TARGETS[name].label] as const)}
            value={target}
            onChange={(target) => set({ target })}
          />
        </label>
        <label>
          Compression
          <Select options={codecs} value={codec} disabled={codecs.length < 2} onChange={(codec) => set({ codec })} />
        </label>
        <label>
          Rows
          <Select<ExportOptions['rows']>
            options={[
              ['all', own && extent !== 'file' ? 'All' : `All ${formatCount(info.rows)}`],
              isFiltered && ['filtered', `The ${formatCount(count)} filtered`],
              ['typed', 'A range or list'],
              ['except', 'All but some'],
              info.fields.some(({ name }) => name === EPISODE_FIELD) && ['episodes', 'All but some episodes'],
            ]}
            value={chosenRows}
            onChange={(rows) => set({ rows })}
          />
        </label>
        {chosenRows !== 'all' && chosenRows !== 'filtered' && (
          <label>
            {TYPED[chosenRows].label}
            <Field
              {...TYPED[chosenRows]}
              className="mono"
              value={typedRows}
              onPreview={(typedRows) => set({ typedRows })}
            />
          </label>
        )}
        {extents.length > 1 && (
          <label className={own ? styles.wide : undefined}>
            Files
            <Select
              options={extents.map((name) => [name, extentLabels[name]] as const)}
              value={extent}
              onChange={(extent) => set({ extent })}
            />
          </label>
        )}
      </div>
      {own && extent !== 'file' && chosenRows !== 'all' && (
        <p className="muted">The choice of rows is for {own}. The other data sets keep theirs.</p>
      )}
      {!bareArray && names.length > 1 && (
        <details className={styles.fold}>
          <summary>
            {drop.length > 0 ? `Columns: ${drop.length} left out` : 'Columns: all kept, with their metadata'}
          </summary>
          <div className={styles.fields}>
            {names.map((name, index) => (
              <Checkbox
                key={index}
                className="row"
                checked={!drop.includes(name)}
                onChange={(checked) =>
                  set({ drop: checked ? drop.filter((other) => other !== name) : [...drop, name] })
                }
              >
                {name}
              </Checkbox>
            ))}
          </div>
        </details>
      )}
    </>
  )
}
