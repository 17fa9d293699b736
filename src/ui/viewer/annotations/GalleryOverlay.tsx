import type { ReactNode } from 'react'
import { shownRecipe } from '../../../state/dataset/edits.ts'
import { useDataset, useDisplay, useEdits, useInfo, useLook, useSelection } from '../../../state/hooks/dataset.ts'
import type { Judged, Overlay } from '../../../worker/calls/annotations.ts'
import { Select } from '../../common/Select.tsx'
import styles from '../Controls.module.css'
import { AnnotationControls } from './AnnotationControls.tsx'
import { classesOf, ClassLegend } from './ClassLegend.tsx'
import { partnersOf, useJudged, usePartner } from './partner.ts'

export interface GalleryOverlay {
  /** Null where nothing is to be laid over the pictures. */
  column: string | null
  judged: Judged | null
  error: string | null
  over: Overlay | undefined
}

/** The gallery shares the Compare view's choices, so that a mask looks the same in both. */
export function useGalleryOverlay(): GalleryOverlay {
  const picture = useSelection((state) => state.column)
  const { overlay, opacity } = useDisplay((state) => state.comparison)
  const partner = usePartner(picture)
  const column = (overlay ? partner : null) ?? null
  const { judged, error } = useJudged(picture, column)
  const recipe = useEdits((state) => shownRecipe(state, column))
  const look = useLook(partner)
  const over = judged
    ? { column: judged.column, annotation: judged.annotation, names: judged.names, recipe, look, opacity }
    : undefined
  return { column, judged, error, over }
}

export function OverlayChoice({ column }: GalleryOverlay): ReactNode {
  const { setComparison } = useDataset().display
  const partners = partnersOf(
    useInfo(),
    useSelection((state) => state.column),
  )
  if (partners.length === 0) return null
  const choose = (at: number): void =>
    setComparison(at < 0 ? { overlay: false } : { column: partners[at], overlay: true })
  return (
    <label className="row">
      Overlay
      <Select
        options={[[-1, 'None'], ...partners.entries()]}
        value={column === null ? -1 : partners.indexOf(column)}
        onChange={choose}
      />
    </label>
  )
}

/** The legend lists the classes of the rows that the column was judged by. */
export function OverlayBar({ column, judged, error }: GalleryOverlay): ReactNode {
  if (column === null) return null
  return (
    <div className={styles.overlayBar}>
      <ClassLegend judged={judged} classes={judged ? classesOf(judged.classes, judged) : []}>
        {error ? (
          <span className={styles.warning}>{error}</span>
        ) : (
          !judged && <span className="muted">Reading {column}…</span>
        )}
      </ClassLegend>
      <div className={styles.main}>{judged && <AnnotationControls judged={judged} isOver />}</div>
    </div>
  )
}
