import { max, min } from 'd3-array'
import { type KeyboardEvent, type MouseEvent, type ReactNode, useMemo, useState } from 'react'
import { formatFigure } from '../../core/stats/statistics.ts'
import { formatCount } from '../../core/text/format.ts'
import type { Step } from '../../jobs/overview/strip.ts'
import type { ColumnOverview, DatasetReport } from '../../jobs/scan/report.ts'
import { useDataset, useScan } from '../../state/hooks/dataset.ts'
import { useCall } from '../../state/hooks/use-call.ts'
import { useSize } from '../common/use-size.ts'
import styles from './FigureStrip.module.css'
import { describeStep, stripPaths } from './strip-paths.ts'

/** In pixels: wide enough to point at. */
const STEP_WIDTH = 3
/** So that a resize does not ask for a new strip at every pixel. */
const STEPS_AT_A_TIME = 20
/** Marks that stood closer would hide the figures. */
const STEPS_A_MARK = 3
const NO_STEPS: Step[] = []

const episodeName = (number: number): string => (Number.isNaN(number) ? 'No episode' : `Episode ${number}`)

interface FigureStripProps {
  dataset: DatasetReport
  column: ColumnOverview
  /** The row to mark. */
  selected?: number
  onPick: (row: number) => void
}

/** Each row's range, deviation, mean and NaN, from the first row to the last, with a mark where a file or an episode starts. */
export function FigureStrip({ dataset, column, selected, onPick }: FigureStripProps): ReactNode {
  const { name, rows, files } = dataset
  const { id: scan, isSmall } = useDataset().scan
  const edits = useScan(({ result }) => result!.edits)
  const [element, setElement] = useState<HTMLElement | null>(null)
  const most = Math.floor(useSize(element).width / STEP_WIDTH / STEPS_AT_A_TIME) * STEPS_AT_A_TIME
  const request = { scan, member: name, column: column.name, edits, rows, rowsRead: column.rowsRead, steps: most }
  const steps = useCall('figureStrip', most > 0 ? request : null).answer ?? NO_STEPS
  // To find the episodes is to read a whole column, which a sample of a large data set must not wait for.
  const episodes =
    useCall('episodesOf', isSmall || column.rowsRead === rows ? { scan, member: name } : null).answer ?? []
  const ifFew = <Item,>(items: Item[]): Item[] => (items.length * STEPS_A_MARK <= most ? items.slice(1) : [])
  const marks = [
    ...ifFew(episodes).map(({ start, number }) => ({ row: start, kind: 'episode', name: episodeName(number) })),
    ...ifFew(files).map(({ firstRow, name }) => ({ row: firstRow, kind: 'file', name })),
  ]
  const paths = useMemo(() => stripPaths(steps), [steps])
  const [pointed, setPointed] = useState<number | null>(null)
  const step = pointed === null ? undefined : steps.at(pointed)
  const within = (index: number): number => Math.max(0, Math.min(steps.length - 1, index))
  const own = within(steps.findIndex(({ end }) => end > (selected ?? 0)))
  const along = (row: number): string => `${(100 * row) / rows}%`

  function stepUnder({ currentTarget, clientX }: MouseEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect()
    return within(Math.floor(((clientX - left) / width) * steps.length))
  }
  function onKeyDown(event: KeyboardEvent): void {
    const from = pointed ?? own
    const next = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: Infinity }[event.key]
    const starts = marks.map(({ row }) => row)
    const at = selected ?? steps[from]?.start ?? 0
    const mark = { PageDown: min(starts.filter((row) => row > at)), PageUp: max(starts.filter((row) => row < at)) }[
      event.key
    ]
    if (next !== undefined) setPointed(within(next))
    else if (mark !== undefined) onPick(mark)
    else if (event.key === 'Enter' && steps[from]) onPick(steps[from].row)
    else return
    event.preventDefault()
  }

  const episode = step && episodes.findLast(({ start }) => start <= step.row)
  const spoken = step ?? steps.at(own)
  return (
    <div className={styles.frame}>
      <div className={styles.scale} aria-hidden>
        {paths.extremes && paths.range.toReversed().map((end, side) => <span key={side}>{formatFigure(end)}</span>)}
      </div>
      <div
        ref={setElement}
        className={styles.strip}
        role="slider"
        tabIndex={0}
        aria-label={`Figures of ${column.name} along the rows`}
        aria-valuemin={0}
        aria-valuemax={rows - 1}
        aria-valuenow={spoken?.start ?? 0}
        aria-valuetext={spoken && describeStep(spoken)}
        onPointerMove={(event) => setPointed(stepUnder(event))}
        onPointerLeave={() => setPointed(null)}
        onBlur={() => setPointed(null)}
        onClick={(event) => steps.length > 0 && onPick(steps[stepUnder(event)].row)}
        onKeyDown={onKeyDown}
      >
        <svg viewBox={`0 0 ${steps.length || 1} 1`} preserveAspectRatio="none" aria-hidden>
          {(['read', 'extremes', 'deviation', 'mean', 'nan'] as const).map((part) => (
            <path key={part} className={styles[part]} d={paths[part]} />
          ))}
        </svg>
        {marks.map(({ row, kind, name }) => (
          <i
            key={`${kind} ${row}`}
            className={styles[kind]}
            style={{ left: along(row) }}
            title={`${name} starts at row ${formatCount(row)}`}
            onClick={(event) => {
              event.stopPropagation()
              onPick(row)
            }}
          />
        ))}
        {selected !== undefined && <i className={styles.selected} style={{ left: along(selected + 0.5) }} />}
        {step && (
          <>
            <i className={styles.pointed} style={{ left: along(step.start), width: along(step.end - step.start) }} />
            <span className={styles.readout} data-side={step.start < rows / 2 ? 'left' : 'right'}>
              {describeStep(step)}
              {episode && <small>{episodeName(episode.number)}</small>}
              {files.length > 1 && <small>{files.findLast(({ firstRow }) => firstRow <= step.row)!.name}</small>}
            </span>
          </>
        )}
      </div>
    </div>
  )
}
