import type { ReactNode } from 'react'
import { formatFigure, type Statistics } from '../../core/stats/statistics.ts'
import { formatCount, plural } from '../../core/text/format.ts'
import { goTo } from '../../state/app/go-to.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { ExhibitPicture } from '../findings/ExhibitPicture.tsx'
import { labelOf } from '../findings/names.ts'
import { Badge } from '../findings/FindingBadge.tsx'
import { FigureStrip } from '../rows/FigureStrip.tsx'
import styles from './ColumnCard.module.css'
import { type Entry, shapeText } from './columns.ts'
import { splitColour } from './Histograms.tsx'
import { MeanPicture } from './MeanPicture.tsx'
import overview from './Overview.module.css'

const PICTURE_SIZE = 52

interface SplitRowProps {
  entry: Entry
  /** Its place among the column's splits, which gives its colour. */
  index: number
  /** To draw. */
  rows: number[]
}

export function SplitRow({ entry, index, rows }: SplitRowProps): ReactNode {
  const app = useApp()
  const { members } = useDataset().scan
  const { dataset, info, read } = entry
  const place = { dataset: dataset.name, column: info.name }
  const show = (row?: number): void => void goTo(app, { ...place, row })
  const label = labelOf(
    dataset.name,
    members.filter(({ config }) => config === dataset.config),
  )
  const { shapes = [], dtype = info.dtype } = read?.statistics ?? {}
  // A flat column is drawn as the pictures that it holds.
  const recipe = read?.findings.find(({ kind }) => kind === 'shape-missing')?.fix ?? undefined
  const rowsRead = read?.rowsRead ?? 0
  return (
    <li className={styles.split}>
      <div className={styles.name} style={{ borderColor: splitColour(index) }}>
        <span className="row">
          <button className={overview.link} title={dataset.name} onClick={() => show()}>
            {label}
          </button>
          <Badge findings={read?.findings ?? []} />
        </span>
        <small>
          {rowsRead < dataset.rows && `Read ${formatCount(rowsRead)} of `}
          {dataset.isUncounted ? 'Not opened yet' : plural(dataset.rows, 'row')}
        </small>
      </div>
      <div className={styles.thumbnails}>
        {rows.map((row) => (
          <button
            key={row}
            aria-label={`Row ${formatCount(row)}`}
            title={`Row ${formatCount(row)}`}
            onClick={() => show(row)}
          >
            <ExhibitPicture picture={{ ...place, row, recipe, isMask: read?.sort === 'mask' }} size={PICTURE_SIZE} />
          </button>
        ))}
      </div>
      <div className={styles.mean}>
        {read?.meanPicture && <MeanPicture mean={read.meanPicture} size={PICTURE_SIZE} />}
      </div>
      <div className="mono">
        {shapeText(entry)}
        <small>
          {dtype}
          {shapes.length > 1 && `, ${plural(shapes.length - 1, 'more shape')}`}
        </small>
      </div>
      <div className="mono">{read && <Values statistics={read.statistics} />}</div>
      <div className={styles.strip}>
        {read && dataset.rows > 1 && <FigureStrip dataset={dataset} column={read} onPick={show} />}
      </div>
    </li>
  )
}

function Values({ statistics }: { statistics: Statistics }): ReactNode {
  const { count, min, max, mean, std, nan, infinite, nullRows } = statistics
  const faults = [nan > 0 && `${formatCount(nan)} NaN`, infinite > 0 && `${formatCount(infinite)} infinite`].filter(
    Boolean,
  )
  return (
    <>
      {count > 0 ? `${formatFigure(min, std)} to ${formatFigure(max, std)}` : 'No values'}
      {count > 0 && (
        <small title="Mean and standard deviation">
          {formatFigure(mean, std)} ± {formatFigure(std)}
        </small>
      )}
      {faults.length > 0 && <small className={styles.fault}>{faults.join(', ')}</small>}
      {nullRows > 0 && <small>{plural(nullRows, 'null row')}</small>}
    </>
  )
}
