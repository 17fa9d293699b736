import { CircleAlert } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { shownRecipe } from '../../state/dataset/edits.ts'
import { useDataset, useEdits, useLook } from '../../state/hooks/dataset.ts'
import { useRowRules } from '../../state/hooks/rules.ts'
import type { Overlay } from '../../worker/calls/annotations.ts'
import type { Thumbnail as Drawn } from '../../core/render/thumbnail.ts'
import { Pixels } from './Pixels.tsx'
import styles from './Thumbnail.module.css'

/** While the recipe or the look keeps changing, the worker's time goes to the main picture. */
const RESTYLE_MS = 150

interface ThumbnailProps {
  column: string
  row: number
  /** The side of the square that it fits, in CSS pixels. */
  size: number
  over?: Overlay
}

/** Twice the pixels, which the browser averages, since taking the nearest alone makes fine detail speckle. */
export const pixelsFor = (size: number): number => Math.ceil(size * Math.max(2, devicePixelRatio))

/** A small picture of one row. It has no accessible name, so whatever holds it names the row. */
export function Thumbnail({ column, row, size, over }: ThumbnailProps): ReactNode {
  const { thumbnails } = useDataset().cells
  const recipe = useEdits((state) => shownRecipe(state, column))
  const rules = useRowRules(column, row)
  const look = useLook(column)
  const overRules = useRowRules(over?.column ?? column, row)
  const overlay = over && { ...over, rules: overRules }
  const style =
    rules && overRules && JSON.stringify({ column, rules, recipe, look, size: pixelsFor(size), over: overlay })
  const [done, setDone] = useState<{ column: string; row: number; drawn: Drawn } | null>(null)
  const drawn = done?.column === column && done.row === row ? done.drawn : null

  const lastStyle = useRef(style)
  useEffect(() => {
    if (style === null) return
    const restyled = lastStyle.current !== style
    lastStyle.current = style
    let stop: (() => void) | undefined
    const request = (): void =>
      void (stop = thumbnails.request({ style, row }, (drawn) => setDone({ column, row, drawn })))
    const timer = restyled ? setTimeout(request, RESTYLE_MS) : undefined
    if (!restyled) request()
    return () => {
      clearTimeout(timer)
      stop?.()
    }
  }, [thumbnails, style, row, column])

  return <DrawnThumbnail drawn={drawn} size={size} />
}

export function DrawnThumbnail({ drawn, size }: { drawn: Drawn | null; size: number }): ReactNode {
  const picture = drawn && 'rgba' in drawn ? drawn : null
  const note = drawn && 'text' in drawn ? drawn : null
  const enlarged = picture && Math.max(picture.width, picture.height) * 2 <= size * devicePixelRatio
  return (
    <span
      className={styles.thumbnail}
      style={{ width: size, height: size }}
      data-blank={!picture}
      title={note?.error ?? note?.text}
    >
      {picture && <Pixels picture={picture} data-enlarged={enlarged} aria-hidden />}
      {note && (note.error ? <CircleAlert className={styles.error} /> : <span className="clip">{note.text}</span>)}
    </span>
  )
}
