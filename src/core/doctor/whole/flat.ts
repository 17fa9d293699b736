import type { Recipe } from '../../recipe/recipe.ts'
import { type Finding, type Repair, repairsOf } from '../finding.ts'
import type { Standard } from './scanned.ts'

function needsShape({ as, take, flip, to, scale = [], shift = [] }: Recipe): boolean {
  return !as && (Boolean(take ?? flip ?? to) || scale.length > 1 || shift.length > 1)
}

/**
 * Flat pictures are judged in the shape that their values show, but a missing shape is only a note, and is not mended
 * with the problems. So a repair that needs the shape gives it first, and takes it away again.
 */
export function onFlatRows(finding: Finding, { survey, reading }: Standard): Finding {
  const repairs = repairsOf(finding)
  if (survey?.reading.relation !== 'flattened' || !repairs.some(({ recipe }) => needsShape(recipe))) return finding
  const { shape, dimNames } = survey.reading.declared
  const flatten = { as: { sizes: shape.with(-1, -1), ...(dimNames && { names: dimNames }) } }
  const steps = (repair: Repair): Repair[] => {
    if (!needsShape(repair.recipe)) return [repair]
    const shaped = { ...repair, recipe: { ...reading, ...repair.recipe } }
    const staysFlat = shape.length === 1 && Boolean(repair.rows ?? repair.files)
    return staysFlat ? [shaped] : [shaped, { ...repair, recipe: flatten }]
  }
  // A header or padding would be lost from the repaired rows alone.
  const isOnlyShape = survey.isUniform && Object.keys(reading).join() === 'as'
  return { ...finding, fix: null, repairs: isOnlyShape ? repairs.flatMap(steps) : [] }
}
