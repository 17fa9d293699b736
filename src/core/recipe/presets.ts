import { dimKind } from '../tensor/dim-names.ts'
import { divisorsOf } from '../tensor/divisors.ts'
import { identity, isIdentity, permuted } from '../tensor/permutation.ts'
import { defaultRoles, type Role } from '../render/roles.ts'
import { editDim, elementsOfForm, reorder, setShape } from './edit.ts'
import { type Form, logicalDims, namesOf, sizesOf } from './form.ts'

export const PRESETS = ['HWC', 'CHW'] as const

export type Preset = (typeof PRESETS)[number]

type Letter = 'H' | 'W' | 'C'

const LETTERS: Letter[] = ['H', 'W', 'C']

/** Which of the form's dimensions are a picture's, by their names or else their sizes; -1 for one that it lacks. */
export function pictureDims(form: Form): Record<Letter, number> {
  const { axes, shape, names } = logicalDims(form)
  // "The rest" is seldom the channels.
  const sizes = shape.map((size) => (size < 0 ? Infinity : size))
  const { roles } = defaultRoles(sizes, names)
  // Channels that make no colour, such as 64 feature maps, are shown on a slider.
  const spare = (role: Role, dim: number): boolean =>
    role === 'slider' && (shape.length === 3 || !dimKind(names?.[dim] ?? ''))
  const channels = roles.includes('colour') ? roles.indexOf('colour') : roles.findLastIndex(spare)
  return { H: axes[roles.indexOf('y')] ?? -1, W: axes[roles.indexOf('x')] ?? -1, C: axes[channels] ?? -1 }
}

/** The form's dimensions in the preset's order, or null if they are not a picture with channels. */
export function presetOrder(form: Form, preset: Preset): number[] | null {
  const { H, W, C } = pictureDims(form)
  if (Math.min(H, W, C) < 0) return null
  const all = identity(form.dims.length)
  if (H < W && (preset === 'CHW' ? C < H : C === all.length - 1)) return all
  const others = all.filter((dim) => ![H, W, C].includes(dim))
  // A volume's channels come before its depth, as in NCDHW; a video's come after its time.
  const depth = others.filter((dim) => dimKind(form.dims[dim].name) === 'D')
  const outer = others.filter((dim) => !depth.includes(dim))
  return preset === 'CHW' ? [...outer, C, ...depth, H, W] : [...others, H, W, C]
}

/** Reads the same bytes as if they lay in the preset's order. */
export function reinterpretAs(form: Form, preset: Preset): Form {
  const order = presetOrder(form, preset)
  if (!order) return setShape(form, guessPicture(form, preset))
  const picture = pictureDims(form)
  const misnamed = LETTERS.filter((letter) => dimKind(form.dims[picture[letter]].name) !== letter)
  const named = misnamed.reduce((edited, letter) => editDim(edited, picture[letter], { name: letter }), form)
  if (isIdentity(order)) return named

  return {
    ...form,
    // The file's own names stay, since only they carry each row's sizes along.
    dims: permuted((namesOf(form) ? form : named).dims, order),
    strides: undefined,
    offset: form.offset ?? (form.strides && 0),
    permutation: undefined,
    to: form.to?.map((dim) => order.indexOf(dim)),
  }
}

/** Keeps every element's meaning, and moves the bytes into the preset's order. */
export function reorderTo(form: Form, preset: Preset): Form {
  const order = presetOrder(form, preset)
  return order ? reorder(form, order) : form
}

/** A start for a row with no channel dimension: a grey plane stays one, and a flat run becomes as square as it can. */
function guessPicture(form: Form, preset: Preset): { names: string[]; sizes: number[] } {
  const [elements, shape] = [elementsOfForm(form), sizesOf(form)]
  const [short, long] = shape.toSorted((a, b) => a - b)
  let sizes: Record<string, number>
  if (shape.length === 2 && short > 4 && long !== 3 * short) sizes = { H: shape[0], W: shape[1], C: 1 }
  else {
    const isSquare = (channels: number): boolean => Number.isInteger(Math.sqrt(elements / channels))
    const declared = shape.length === 2 && short > 1 && short <= 4 && elements % short === 0 ? short : undefined
    const C = declared ?? [3, 1].find(isSquare) ?? (elements % 3 === 0 ? 3 : 1)
    const H = divisorsOf(elements / C).findLast((size) => size * size <= elements / C) ?? 1
    sizes = { H, W: elements / C / H, C }
  }
  const names = preset.split('')
  return { names, sizes: names.map((name) => sizes[name]) }
}

/** The dimension that gives way when `dim` is scrubbed (null for the offset): the height, or else the width. */
export function followerOf(form: Form, dim: number | null): number | null {
  const rest = sizesOf(form).indexOf(-1)
  if (rest >= 0 && rest !== dim) return null
  const { H, W } = pictureDims(form)
  return [H, W, ...identity(form.dims.length)].find((other) => other >= 0 && other !== dim) ?? null
}
