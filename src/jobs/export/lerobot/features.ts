import { applyRecipe } from '../../../core/recipe/apply.ts'
import { planRecipe } from '../../../core/recipe/plan.ts'
import { bytesOf, elementsOf } from '../../../core/tensor/dtype.ts'
import { identity, permuted } from '../../../core/tensor/permutation.ts'
import { sameItems, type Tensor } from '../../../core/tensor/tensor.ts'
import { isObject, type Json } from '../../../formats/sidecars/change.ts'
import type { ColumnPlan } from '../column-plan.ts'

const PICTURE_NAMES = ['height', 'width', 'channels']

/** An entry of info.json's `features` for a converted column. `before` and `after` are one row of it. */
export function convertedFeature(old: Json, plan: ColumnPlan, before: Tensor, after: Tensor): Json {
  const isPicture = plan.type === 'image'
  if (isPicture && old.dtype === 'image') {
    const [height, width, channels = 1] = after.shape
    // Some data sets describe their pictures as a model gets them, with the channels first.
    const first = Array.isArray(old.names)
      ? /^c/i.test(String(old.names[0]))
      : sameItems(old.shape as number[], permuted(before.shape, [2, 0, 1]))
    return { ...old, shape: first ? [channels, height, width] : [height, width, channels] }
  }
  if (isPicture) return { ...old, dtype: 'image', shape: [...after.shape, 1].slice(0, 3), names: PICTURE_NAMES }
  const names = old.dtype === 'image' && before.shape.length === 3 ? PICTURE_NAMES : old.names
  return { ...old, dtype: after.dtype, shape: after.shape, names: namesAfter(names, plan, before, after) }
}

/** `names` are those of a vector's elements, alone or under one key, or those of an array's dimensions. */
function namesAfter(names: unknown, plan: ColumnPlan, before: Tensor, after: Tensor): unknown {
  const { as, asDtype, skipBytes, take, flip } = plan.recipe
  const reinterprets = asDtype || skipBytes || as?.sizes
  if (reinterprets) return after.shape.length > 1 ? after.dimNames : null
  if (isObject(names) && Object.keys(names).length === 1) {
    const [[key, inner]] = Object.entries(names)
    return { [key]: namesAfter(inner, plan, before, after) }
  }
  const rank = before.shape.length
  if (Array.isArray(names) && rank > 1 && names.length === rank)
    return permuted(names, planRecipe(before, plan.recipe).axes)
  if (!Array.isArray(names) || rank !== 1 || names.length !== before.shape[0]) return take || flip ? null : names
  const places: Tensor = {
    ...before,
    dtype: 'int32',
    bytes: bytesOf(Int32Array.from(identity(names.length))),
    valid: null,
  }
  return Array.from(elementsOf('int32', applyRecipe(places, { as, take, flip }, 'logical').bytes), (at) => names[at])
}
