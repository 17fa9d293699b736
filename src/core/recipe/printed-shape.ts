// What PyTorch or numpy printed of a tensor, read into the layout editor's form.
import { UserError } from '../errors.ts'
import type { Strided } from '../memory/format.ts'
import { parsePrintedLayout, type StrideUnit, typedLayout } from '../memory/printed-layout.ts'
import { itemSize } from '../tensor/dtype.ts'
import { extent, makeView } from '../tensor/view.ts'
import { elementsOfForm, setShape, setStrides } from './edit.ts'
import { type Form, sourceOf } from './form.ts'
import { parseShape } from './parse.ts'

type Printed = NonNullable<ReturnType<typeof parsePrintedLayout>>

const reachOf = ({ shape, strides }: Strided): ReturnType<typeof extent> => extent(makeView('uint8', shape, strides))

function fits(form: Form, layout: Strided): boolean {
  const reach = reachOf(layout)
  return reach === null || reach.last - reach.first < elementsOfForm(form)
}

/** In elements. */
function rowLayout(form: Form, printed: Printed, unit: StrideUnit): Strided {
  const layout = typedLayout(printed.shape, printed.strides, unit === 'bytes' ? itemSize(sourceOf(form).dtype) : 1)
  // A loader prints whole batches, but a recipe describes one row.
  const isBatch = !fits(form, layout) && layout.strides[0] === elementsOfForm(form)
  return isBatch ? { shape: layout.shape.slice(1), strides: layout.strides.slice(1) } : layout
}

/** Null where the text does not say, and the row allows either. */
function unitOf(form: Form, printed: Printed): StrideUnit | null {
  const { strides, unit } = printed
  const size = itemSize(sourceOf(form).dtype)
  if (unit) return unit
  if (size === 1 || !strides?.some(Boolean) || strides.some((stride) => stride % size !== 0)) return 'elements'
  const fitting = (['elements', 'bytes'] as const).filter((own) => fits(form, rowLayout(form, printed, own)))
  return fitting.length > 1 ? null : (fitting.at(0) ?? 'bytes')
}

/** Whether only the user knows what the text's strides count. Text that cannot be read leaves nothing to ask. */
export function needsUnit(form: Form, text: string): boolean {
  try {
    const printed = parsePrintedLayout(text)
    return printed !== null && unitOf(form, printed) === null
  } catch (error) {
    if (error instanceof UserError) return false
    throw error
  }
}

/** A typed shape, or a printed shape and strides. `answer` is for text that `needsUnit`. */
export function readShape(form: Form, text: string, answer?: StrideUnit): Form {
  const printed = parsePrintedLayout(text)
  if (!printed) return setShape(form, parseShape(text))
  const unit = unitOf(form, printed) ?? answer
  if (!unit) throw new UserError('The text does not say whether its strides count elements or bytes')
  const layout = rowLayout(form, printed, unit)
  // Neither library prints the offset at which a reversed dimension starts.
  const offset = Math.abs(reachOf(layout)?.first ?? 0)
  const shaped = setShape(form, { sizes: layout.shape })
  return printed.strides ? setStrides({ ...shaped, offset }, layout.strides) : shaped
}
