import { CircleAlert } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { DEFAULT_LOOK, type Look } from '../../core/render/look.ts'
import { useDataset } from '../../state/dataset.ts'
import { useLook } from '../../state/display.ts'
import { shownRecipe, useRecipes } from '../../state/recipes.ts'
import { requestThumbnail } from '../../state/thumbnails.ts'
import type { Thumbnail as Drawn } from '../../worker/calls/thumbnails.ts'
import { Pixels } from './Pixels.tsx'
import styles from './Thumbnail.module.css'

interface ThumbnailProps {
  column: string
  row: number
  /** Drawn with the default look. Without it, the column's shown recipe and look are used. */
  recipe?: Recipe
  /** The side of the square that it fits, in CSS pixels. */
  size: number
}

/** A small picture of one row. It has no accessible name, so whatever holds it names the row. */
export function Thumbnail({ column, row, recipe, size }: ThumbnailProps): ReactNode {
  const info = useDataset((state) => state.info)
  const shown = useRecipes((state) => recipe ?? shownRecipe(state, column))
  const own = useLook(column)
  const look: Look = recipe ? DEFAULT_LOOK : own
  // Twice the pixels, which the browser averages, since taking the nearest alone makes fine detail speckle.
  const style = JSON.stringify({ column, recipe: shown, look, size: Math.ceil(size * Math.max(2, devicePixelRatio)) })
  const [done, setDone] = useState<{ info: unknown; column: string; row: number; drawn: Drawn } | null>(null)
  const drawn = done?.info === info && done.column === column && done.row === row ? done.drawn : null

  const lastStyle = useRef(style)
  useEffect(() => {
    const restyled = lastStyle.current !== style
    lastStyle.current = style
    return requestThumbnail({ style, row, deliver: (drawn) => setDone({ info, column, row, drawn }) }, restyled)
  }, [style, row, column, info])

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
      {note && (note.error ? <CircleAlert className={styles.error} /> : <span>{note.text}</span>)}
    </span>
  )
}
