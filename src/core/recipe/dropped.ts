import type { Recipe } from './recipe.ts'

const countOf = (part: unknown[] | undefined): number => part?.length ?? 0

/** What changed in how a recipe reads the bytes, short of strides and offset. */
const readingOf = ({ asDtype, as, permutation }: Recipe): string => JSON.stringify([asDtype, as, permutation])

/** Says which edits a new shape or type could not carry over; null if it kept them all. */
export function droppedEdits(before: Recipe, after: Recipe): string | null {
  if (readingOf(before) === readingOf(after)) return null
  const isRetyped = JSON.stringify(before.asDtype) !== JSON.stringify(after.asDtype)
  // A shape that is no longer needed goes together with the strides that needed it.
  const isReshaped = isRetyped || JSON.stringify(before.as?.sizes) !== JSON.stringify((after.as ?? before.as)?.sizes)
  const lost = {
    'the shape': isRetyped && before.as && !after.as && after.asDtype,
    'the strides': isReshaped && before.strides && !after.strides,
    'the offset': isReshaped && before.offset && !after.offset,
    'the permutation':
      (isReshaped || after.as?.names?.join() !== before.as?.names?.join()) && before.permutation && !after.permutation,
    'a crop': countOf(after.take) < countOf(before.take),
    'a flip': countOf(after.flip) < countOf(before.flip),
    'the new order': before.to && !after.to,
  }
  const names = Object.entries(lost).flatMap(([name, isLost]) => (isLost ? [name] : []))
  return names.length > 0 ? `The new layout has no place for ${names.join(', or for ')}. Undo goes back.` : null
}
