import { dimKind } from '../tensor/dim-names.ts'
import type { Layout } from '../tensor/tensor.ts'
import type { DimRef, Recipe } from './recipe.ts'

const isChannels = (dim: DimRef): boolean => typeof dim === 'string' && dimKind(dim) === 'C'

/**
 * A decoded picture takes its implied names once a recipe goes by them. A grey one has no channel dimension: it gains
 * one of size 1 to be selected from or moved, and has none to flip.
 */
export function withImpliedNames(layout: Layout, recipe: Recipe): { layout: Layout; recipe: Recipe } {
  const { impliedNames, dimNames, shape } = layout
  const { as, asDtype, skipBytes, take = [], flip = [], to = [], scale = [], shift = [] } = recipe
  const placed = [...take.map(({ dim }) => dim), ...to]
  const usesNames = [...placed, ...flip].some((dim) => typeof dim === 'string') || scale.length > 1 || shift.length > 1
  if (!impliedNames || dimNames || as || asDtype || skipBytes || !usesNames) return { layout, recipe }

  const named = { ...layout, dimNames: impliedNames }
  if (impliedNames.includes('C')) return { layout: named, recipe }
  if (placed.some(isChannels))
    return { layout: { ...layout, shape: [...shape, 1], dimNames: [...impliedNames, 'C'] }, recipe }
  return { layout: named, recipe: { ...recipe, flip: flip.filter((dim) => !isChannels(dim)) } }
}
