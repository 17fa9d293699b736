import type { ReactNode } from 'react'
import type { Exhibit, Finding } from '../../core/doctor/finding.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { formatFigure } from '../../core/stats/statistics.ts'
import { goTo, type Place } from '../../state/app/go-to.ts'
import { reportIn } from '../../state/dataset/findings.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset, useIsPreviewed, useOverview, useScan } from '../../state/hooks/dataset.ts'
import { ExhibitPicture } from './ExhibitPicture.tsx'
import { differInLayout, exhibitsOf } from './exhibits.ts'
import styles from './Findings.module.css'
import { captionOf } from './names.ts'

interface EvidenceProps {
  dataset: string
  column: string
  finding: Finding
  /** The side of each picture. */
  size: number
}

/** A finding's pictures, side by side. */
export function Evidence({ dataset, column, finding, size }: EvidenceProps): ReactNode {
  const usualRows = useScan(({ result }) => result?.shownRows.get(dataset)?.get(column))
  const exhibits = exhibitsOf(dataset, column, finding, usualRows ?? [])
  return (
    <div>
      <div className={styles.pictures} style={{ gridTemplateColumns: `repeat(auto-fill, minmax(${size + 8}px, 1fr))` }}>
        {exhibits.map((exhibit, index) => (
          <ExhibitButton
            key={index}
            exhibit={exhibit}
            size={size}
            fitsAll={finding.fix !== null}
            withLayout={differInLayout(exhibits)}
          />
        ))}
      </div>
      <SharedRange range={exhibits.at(0)?.range} />
    </div>
  )
}

/** Says why a picture may be all white, or all black. */
export function SharedRange({ range }: { range: Exhibit['range'] }): ReactNode {
  return (
    range && (
      <small className={styles.range}>
        Black is {formatFigure(range[0])} and white is {formatFigure(range[1])}
      </small>
    )
  )
}

interface ExhibitProps {
  exhibit: Exhibit
  size: number
  /** Whether its recipe is right for every row of the column. */
  fitsAll: boolean
  withLayout?: boolean
}

/** A click shows the row in the viewer, with the exhibit's recipe as a preview. It changes nothing. */
export function ExhibitButton({ exhibit, size, fitsAll, withLayout }: ExhibitProps): ReactNode {
  const app = useApp()
  const { source, scan, edits } = useDataset()
  const { caption, ...picture } = exhibit
  const { dataset, column, row, overlay } = picture
  const { column: changed, recipe: fix } = overlay ?? picture
  const preview = fix && !isEmptyRecipe(fix) ? { column: changed, fix, fitsAll } : undefined
  const isHere = !useOverview(({ isOpen }) => isOpen) && dataset === source.member.name
  const isPreviewed = useIsPreviewed(changed, fix) && isHere
  const isMask = useScan((state) => reportIn(state, dataset, column)?.sort === 'mask')
  // The row on the screen shows a whole column's fault as well as any.
  const place: Place = { dataset, column, row: isHere && fitsAll ? undefined : row, overlay: overlay?.column, preview }
  return (
    <button
      className={styles.choice}
      aria-pressed={preview && isHere ? isPreviewed : undefined}
      title={isPreviewed ? 'End the preview' : `${caption}: ${preview ? 'preview' : 'show'} it in the viewer`}
      onClick={() => (isPreviewed ? edits.setPreview(null) : void goTo(app, place))}
    >
      <ExhibitPicture picture={{ ...picture, isMask }} size={size} withLayout={withLayout} />
      <span>{captionOf(caption, scan.members)}</span>
    </button>
  )
}
