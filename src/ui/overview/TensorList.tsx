import { sum } from 'd3-array'
import { ArrowDown, ArrowUp } from 'lucide-react'
import { type ReactNode, useMemo, useRef, useState } from 'react'
import { mergeHistograms } from '../../core/stats/histogram.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import { goTo } from '../../state/app/go-to.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Badge } from '../findings/FindingBadge.tsx'
import { useVirtualScroll } from '../rows/use-virtual-scroll.ts'
import type { Entry } from './columns.ts'
import { outlineOf } from './Histograms.tsx'
import overview from './Overview.module.css'
import {
  DATASET_FIELD,
  elementsOf,
  sortTensors,
  TENSOR_FIELDS,
  type TensorField,
  type TensorOrder,
} from './tensor-fields.ts'
import styles from './TensorList.module.css'

const LINE_HEIGHT = 28

interface ListView {
  order: TensorOrder | null
  search: string
}

/** So that a look at one tensor leads back to the same list. */
const views = new WeakMap<object, ListView>()

/** A checkpoint's tensors, or very many columns. Only the lines in view are built. */
export function TensorList({ entries }: { entries: Entry[] }): ReactNode {
  const { scan } = useDataset()
  const [view, setView] = useState<ListView>(() => views.get(scan) ?? { order: null, search: '' })
  const { order, search } = view
  const sorted = useMemo(() => sortTensors(entries, order), [entries, order])
  const listed = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/)
    return sorted.filter(({ info }) => words.every((word) => info.name.toLowerCase().includes(word)))
  }, [sorted, search])
  const elements = useMemo(() => sum(listed, elementsOf), [listed])
  const scroller = useRef<HTMLDivElement>(null)
  const { first, end, contentHeight, topOf, reveal } = useVirtualScroll(
    scroller,
    listed.length,
    LINE_HEIGHT,
    LINE_HEIGHT,
  )
  const fields = scan.members.length > 1 ? TENSOR_FIELDS.toSpliced(1, 0, DATASET_FIELD) : TENSOR_FIELDS

  function change(part: Partial<ListView>): void {
    views.set(scan, { ...view, ...part })
    setView({ ...view, ...part })
    reveal(0)
  }
  const sortBy = (field: TensorField): void =>
    change({
      order:
        order?.field !== field ? { field, descending: false } : order.descending ? null : { field, descending: true },
    })

  return (
    <div className={overview.card}>
      <div className={styles.tools}>
        <input
          type="search"
          aria-label="Find a tensor"
          placeholder="Find a tensor"
          value={search}
          onChange={({ target }) => change({ search: target.value })}
        />
        <span className="muted">
          {listed.length < entries.length && `${formatCount(listed.length)} of `}
          {plural(entries.length, 'tensor')} · {plural(elements, 'element')}
        </span>
      </div>
      <div
        ref={scroller}
        className={styles.list}
        role="table"
        aria-label="Tensors"
        aria-rowcount={listed.length + 1}
        style={
          {
            '--tracks': `${fields.map(({ width }) => width).join(' ')} 110px`,
            '--line-height': `${LINE_HEIGHT}px`,
          } as object
        }
      >
        <div role="row" aria-rowindex={1} className={styles.head}>
          {fields.map((field) => {
            const way = order?.field === field ? (order.descending ? 'descending' : 'ascending') : undefined
            return (
              <div key={field.title} role="columnheader" aria-sort={way} data-number={field.isNumber}>
                <button onClick={() => sortBy(field)}>
                  {field.title}
                  {way && (way === 'ascending' ? <ArrowUp /> : <ArrowDown />)}
                </button>
              </div>
            )
          })}
          <div role="columnheader">Histogram</div>
        </div>
        <div role="rowgroup" className={styles.body} style={{ height: contentHeight }}>
          {listed.slice(first, end).map((entry, at) => (
            <Line
              key={`${entry.dataset.name} ${entry.info.name}`}
              entry={entry}
              fields={fields}
              position={first + at}
              top={topOf(first + at)}
            />
          ))}
        </div>
      </div>
    </div>
  )
}

interface LineProps {
  entry: Entry
  fields: TensorField[]
  position: number
  top: number
}

function Line({ entry, fields, position, top }: LineProps): ReactNode {
  const app = useApp()
  const { dataset, info, read } = entry
  const histogram = read?.histograms.length ? read.histograms.reduce(mergeHistograms) : null
  return (
    <div role="row" aria-rowindex={position + 2} className={styles.line} style={{ top }}>
      <div role="rowheader">
        <button
          className={overview.link}
          title={info.name}
          onClick={() => void goTo(app, { dataset: dataset.name, column: info.name })}
        >
          {info.name}
        </button>
        <Badge findings={read?.findings ?? []} />
      </div>
      {fields.slice(1).map(({ title, text, isNumber }) => (
        <div key={title} role="cell" className="mono" data-number={isNumber}>
          <span className="clip" title={text(entry)}>
            {text(entry)}
          </span>
        </div>
      ))}
      <div role="cell">
        {!read && <span className="muted">Not read</span>}
        {histogram && histogram.counts.length > 0 && (
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
            <path d={outlineOf(histogram)} />
          </svg>
        )}
      </div>
    </div>
  )
}
