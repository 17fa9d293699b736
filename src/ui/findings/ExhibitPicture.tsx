import { type ReactNode, useEffect, useMemo, useState } from 'react'
import type { DrawnExhibit, Picture } from '../../jobs/overview/exhibits.ts'
import { reportIn } from '../../state/dataset/findings.ts'
import { useDataset, useScan } from '../../state/hooks/dataset.ts'
import { DrawnThumbnail, pixelsFor } from '../viewer/Thumbnail.tsx'
import styles from './Findings.module.css'

interface ExhibitPictureProps {
  picture: Picture
  size: number
  /** Writes its shape and dtype under it. */
  withLayout?: boolean
}

/** A row of any split, as the scan saw it. Whatever holds it names it. */
export function ExhibitPicture({ picture, size, withLayout }: ExhibitPictureProps): ReactNode {
  const { pictures } = useDataset().findings
  const judged = useScan(({ result }) => result?.edits)
  const edits = useMemo(() => JSON.stringify(judged ?? []), [judged])
  const hasNaN = useScan((state) =>
    reportIn(state, picture.dataset, picture.column)?.findings.some(
      ({ kind, rows }) => kind === 'non-finite' && rows?.includes(picture.row),
    ),
  )
  const wanted = JSON.stringify({ ...picture, hasNaN })
  const [done, setDone] = useState<{ wanted: string; drawn: DrawnExhibit } | null>(null)
  useEffect(
    () =>
      pictures.request({ edits, picture: JSON.parse(wanted) as Picture, size: pixelsFor(size) }, (drawn) =>
        setDone({ wanted, drawn }),
      ),
    [pictures, edits, wanted, size],
  )
  const drawn = done?.wanted === wanted ? done.drawn : null
  return (
    <>
      <span className={styles.exhibit}>
        <DrawnThumbnail drawn={drawn} size={size} />
      </span>
      {withLayout && (
        <small className={styles.layout} style={{ maxWidth: size }}>
          {drawn?.layout}
        </small>
      )}
    </>
  )
}
