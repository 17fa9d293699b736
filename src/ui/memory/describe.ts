import { itemSize } from '../../core/tensor/dtype.ts'
import { type Reading, skippedCount } from '../../core/memory/map.ts'
import type { Placement } from '../../core/memory/placement.ts'
import type { Plan } from '../../core/recipe/plan.ts'
import { formatCount, plural } from '../../core/text/format.ts'

/** "Interleaved: C changes every element · 96 of 150,528 skipped". */
export function describeOrder(
  { logical, elements }: Pick<Placement, 'logical' | 'elements'>,
  dim: number,
  name: string,
  isColour: boolean,
): string {
  const skipped = skippedCount(logical, elements)
  const total = formatCount(elements)
  let use = skipped ? `${formatCount(skipped)} of ${total} skipped` : `${total} in all`
  if (skipped === null) use = 'the strides overlap'
  if (!(logical.shape[dim] > 1)) return skipped === 0 ? plural(elements, 'element') : `Elements: ${use}`

  const stride = Math.abs(logical.strides[dim])
  if (stride === 0) return `Every ${name} reads the same elements · ${use}`
  const faster = logical.strides.some((other, at) => logical.shape[at] > 1 && other !== 0 && Math.abs(other) < stride)
  const kind = isColour ? `${faster ? 'Planar' : 'Interleaved'}: ` : ''
  return `${kind}${name} changes every ${stride === 1 ? 'element' : plural(stride, 'element')} · ${use}`
}

/** "Element 1,234 · byte 4,936 · [H=1, W=187, C=1] · value 0.25". */
export function describeElement(
  { logical, logicalNames }: Plan,
  element: number,
  reading: Reading | null,
  value?: string,
): string {
  const index = reading?.index?.map((at, dim) => (logicalNames ? `${logicalNames[dim]}=${at}` : at)).join(', ')
  const use = ['skipped', `[${index}]`, `[${index}] and others`]
  const place = [`Element ${formatCount(element)}`, `byte ${formatCount(element * itemSize(logical.dtype))}`]
  return [...place, reading && use[reading.times], value && `value ${value}`].filter(Boolean).join(' · ')
}
