import { type ReactNode, useEffect, useState } from 'react'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import { shapeKey } from '../../jobs/table/query.ts'
import type { ShapeTally } from '../../jobs/table/shapes.ts'
import { useDataset, useInfo, useRowOrder, useSelection } from '../../state/hooks/dataset.ts'
import { Section } from '../common/Section.tsx'
import styles from './ShapeCounts.module.css'

/** Larger data sets are only read through on request. */
const SCAN_UNASKED_BYTES = 16e6

/** For a column whose rows may differ in shape. */
export function ShapeCounts(): ReactNode {
  const { columns, rows } = useInfo()
  const name = useSelection((state) => state.column)
  const varies = rows > 1 && columns.find((column) => column.name === name)?.shape === null
  return varies && name !== null && <Tally key={name} column={name} />
}

function Tally({ column }: { column: string }): ReactNode {
  const { call, runTask, rowOrder } = useDataset()
  const { bytes, rows } = useInfo()
  const ready = useSelection((state) => state.drawn)
  const chosen = useRowOrder(({ query }) => (query.shape?.column === column ? query.shape.shape : null))
  const [tally, setTally] = useState<ShapeTally | null>(null)
  const [wanted, setWanted] = useState(bytes <= SCAN_UNASKED_BYTES)

  useEffect(() => {
    if (!wanted || !ready) return
    const controller = new AbortController()
    const count = runTask('Counting shapes', (context) => call('countShapes', { column }, context), controller.signal)
    void count.then((answer) => (answer ? setTally(answer) : controller.signal.aborted || setWanted(false)))
    return () => controller.abort()
  }, [call, runTask, column, wanted, ready])

  return (
    <Section title="Rows by shape" actions={tally && <span className="muted">{formatCount(tally.distinct)}</span>}>
      {!tally && (
        <button disabled={wanted} onClick={() => setWanted(true)}>
          {wanted ? 'Counting…' : `Count in ${plural(rows, 'row')}`}
        </button>
      )}
      {tally && (
        <ul className={styles.shapes}>
          {tally.shapes.map(({ shape, count }) => {
            const key = shapeKey(shape)
            return (
              <li key={key}>
                <button
                  className="quiet"
                  aria-pressed={key === chosen}
                  title={`Show only ${count === 1 ? 'this row' : 'these rows'}`}
                  onClick={() => void rowOrder.queryRows({ shape: key === chosen ? null : { column, shape: key } })}
                >
                  <span className="mono">{shape ? formatShape(shape) : 'null or invalid'}</span>{' '}
                  <span className="muted">{plural(count, 'row')}</span>
                  <i style={{ width: `${(100 * count) / tally.shapes[0].count}%` }} />
                </button>
              </li>
            )
          })}
          {tally.distinct > tally.shapes.length && (
            <li className="muted">and {plural(tally.distinct - tally.shapes.length, 'other shape')}</li>
          )}
        </ul>
      )}
    </Section>
  )
}
