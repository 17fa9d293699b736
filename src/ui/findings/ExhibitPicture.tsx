import { type ReactNode, useEffect, useMemo, useState } from 'react'
import type { Picture } from '../../jobs/overview/exhibits.ts'
import { useDataset, useScan } from '../../state/hooks/dataset.ts'
import type { Thumbnail } from '../../worker/calls/thumbnails.ts'
import { DrawnThumbnail, pixelsFor } from '../viewer/Thumbnail.tsx'
import styles from './Findings.module.css'

/** A row of any split, as the scan saw it. Whatever holds it names it. */
export function ExhibitPicture({ picture, size }: { picture: Picture; size: number }): ReactNode {
  const { pictures } = useDataset().findings
  const judged = useScan(({ result }) => result?.edits)
  const edits = useMemo(() => JSON.stringify(judged ?? []), [judged])
  const wanted = JSON.stringify(picture)
  const [done, setDone] = useState<{ wanted: string; drawn: Thumbnail } | null>(null)
  useEffect(
    () =>
      pictures.request({ edits, picture: JSON.parse(wanted) as Picture, size: pixelsFor(size) }, (drawn) =>
        setDone({ wanted, drawn }),
      ),
    [pictures, edits, wanted, size],
  )
  return (
    <span className={styles.exhibit}>
      <DrawnThumbnail drawn={done?.wanted === wanted ? done.drawn : null} size={size} />
    </span>
  )
}
