import { DTYPES } from '../tensor/dtype.ts'
import { type Form, sourceOf } from './form.ts'
import { type Scaling, thenScale } from './scalings.ts'

const AS_STORED: Scaling = { scale: undefined, shift: undefined, round: undefined, cast: undefined }

/** The form with more scalings after its own. One that undoes them leaves no trace. */
export function scaleFurther(form: Form, ...scalings: Scaling[]): Form {
  const { scale, shift, round, cast } = form
  const next: Scaling = scalings.reduce(thenScale, { scale, shift, round, cast })
  const { dtype } = sourceOf(form)
  const isIdle = !next.scale && !next.shift && DTYPES[dtype].kind !== 'float' && (next.cast ?? dtype) === dtype
  return { ...form, ...AS_STORED, ...(!isIdle && next) }
}
