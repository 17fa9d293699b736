import {
  fitsPicture,
  type ObjectClass,
  type PlacedShape,
  placeShapes,
} from '../../../core/render/annotations/shapes.ts'
import { isShapes } from '../../../core/render/annotations/annotation.ts'
import { formatCount, plural } from '../../../core/text/format.ts'
import { shownRecipe } from '../../../state/dataset/edits.ts'
import { useEdits, useLook } from '../../../state/hooks/dataset.ts'
import { useRowRules } from '../../../state/hooks/rules.ts'
import { useNewest } from '../../../state/hooks/use-newest.ts'
import type { Judged } from '../../../worker/calls/annotations.ts'
import type { Drawn } from '../layer.ts'
import { nullRow } from './partner.ts'

export interface RowShapes {
  shapes: PlacedShape[]
  classes: ObjectClass[]
  /** "3 boxes". */
  count: string
  warning: string
}

/** The boxes or points of the row that is `drawn`, and none while those of another are all that has been read. */
export function useShapes(judged: Judged | null, row: number, drawn: Drawn): RowShapes | null {
  const column = judged?.column ?? ''
  const annotation = judged && isShapes(judged.annotation) ? judged.annotation : null
  const recipe = useEdits((state) => shownRecipe(state, column))
  const rules = useRowRules(column, row)
  const look = useLook(column)
  const question = annotation && rules && { request: { column, row, rules, recipe, annotation, names: judged!.names } }
  const { done, error } = useNewest('objectsOfRow', question)

  if (!annotation) return null
  const none = { shapes: [], classes: [], count: '', warning: error ?? '' }
  if (done?.request.column !== column || done.request.row !== drawn.done?.request.row) return none
  if (!done.answer) return { ...none, warning: nullRow(column) }
  const shapes = placeShapes(done.answer, done.request.annotation, look, drawn.done.scene.tile)
  const classes = new Map(done.answer.classes?.flatMap((own) => (own ? [[own.text, own]] : [])))
  const outside = shapes.filter(({ box }) => !fitsPicture(box)).length
  return {
    shapes,
    classes: [...classes.values()].sort((a, b) => a.number - b.number),
    count: annotation.kind === 'boxes' ? plural(shapes.length, 'box', 'boxes') : plural(shapes.length, 'point'),
    warning: outside > 0 ? `${formatCount(outside)} ${outside === 1 ? 'does' : 'do'} not fit the picture` : '',
  }
}
