import { dimKind } from '../tensor/dim-names.ts'
import { identity, inverse, permuted } from '../tensor/permutation.ts'
import { itemSize } from '../tensor/dtype.ts'
import { byteLengthOf, elementCount, type Layout, sameItems } from '../tensor/tensor.ts'
import { formatShape, plural } from '../text/format.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import type { Finding } from './finding.ts'
import { headerBytes, sizesByName } from './fix.ts'
import { describeMismatch, intendedPermutation } from './mismatch.ts'
import { COLOUR_CHANNELS, type SeenPicture, sizeOf } from './picture.ts'
import { type Reading, recipeFor } from './reading.ts'
import type { Survey } from './survey.ts'

const NO_ONE_RECIPE = ' The rows differ in size, and no one recipe fits them all.'

function mismatch(survey: Survey, picture: SeenPicture, shapesVary: boolean): Finding {
  const { reading, row } = survey
  const permutation = intendedPermutation(reading.declared, picture)
  const recipe = recipeFor(reading, picture)
  const reshape = shapesVary ? sizesByName(reading.declared, picture, survey.order) : recipe
  const fix = reshape && { ...reshape, ...(permutation && { permutation }) }
  const { title, message } = describeMismatch(reading.declared, picture)
  const example = { row, recipe }
  return { kind: 'layout-mismatch', title, message: message + (fix ? '' : NO_ONE_RECIPE), rows: null, fix, example }
}

/** Whether the name of the channels is on a side of the picture, and a side's name on the channels. */
function isMisnamed({ dimNames }: Layout, picture: SeenPicture): boolean {
  const kinds = dimNames?.map(dimKind) ?? []
  const named = kinds[picture.dimNames.indexOf('C')]
  const isOnASide = ['H', 'W'].includes(picture.dimNames[kinds.indexOf('C')])
  return isOnASide && (named === 'H' || named === 'W') && sizeOf(picture, 'C') <= COLOUR_CHANNELS
}

function misnamed({ reading, row }: Survey, picture: SeenPicture, shapesVary: boolean): Finding {
  const { shape, dimNames } = reading.declared
  const recipe = recipeFor(reading, picture)
  const fix = sizesByName(reading.declared, picture, identity(shape.length)) ?? (shapesVary ? null : recipe)
  const message = `Declared ${formatShape(shape, dimNames)}, but the values are ${formatShape(shape, picture.dimNames)}: the sizes are right, and the names are in the wrong order.`
  return {
    kind: 'layout-mismatch',
    title: 'Names in the wrong order',
    message,
    rows: null,
    fix,
    example: { row, recipe },
  }
}

function describeContents({ declared, element }: Reading, picture: SeenPicture): string {
  const { shape, dimNames, strides, fit } = picture
  const unit = element ? 'value' : 'element'
  const header = headerBytes(declared, element, picture)
  const trailer = byteLengthOf(declared) - header - shape[0] * strides[0] * itemSize((element ?? declared).dtype)
  const amount = (bytes: number): string =>
    plural(bytes / itemSize(declared.dtype), itemSize(declared.dtype) === 1 ? 'byte' : 'element')
  const isPadded = !sameItems(strides, rowMajorStrides(shape))
  const parts = [
    element && `as ${element.bigEndian ? 'big-endian ' : ''}${element.dtype}`,
    header > 0 && `after a header of ${amount(header)}`,
    trailer > 0 && `before a trailer of ${amount(trailer)}`,
    isPadded && `with each line padded to ${plural(fit.line, unit)}`,
  ]
  return [formatShape(shape, dimNames), ...parts.filter(Boolean)].join(', ')
}

function missingShape({ reading, row, hasOneLength }: Survey, picture: SeenPicture, shapesVary: boolean): Finding {
  const { shape, dtype } = reading.declared
  const declared =
    shape.length === 1 ? `a flat run of ${plural(elementCount(shape), `${dtype} value`)}` : formatShape(shape)
  const recipe = recipeFor(reading, picture)
  const seen = `is ${declared}, which ${shape.length === 1 ? 'line' : 'lines'} up as a picture of ${describeContents(reading, picture)}.`
  // Lists of another length are reported as odd, and do not cost the rest their fix.
  const hasFix = !shapesVary || hasOneLength
  const each = shapesVary ? 'Each row of the usual length' : 'Each row'
  return {
    kind: 'shape-missing',
    title: 'This column holds pictures',
    message: hasFix ? `${each} ${seen}` : `Row ${row} ${seen}${NO_ONE_RECIPE}`,
    rows: null,
    fix: hasFix ? recipe : null,
    example: { row, recipe },
  }
}

function inversePermutation({ reading, row }: Survey, picture: SeenPicture): Finding[] {
  const { permutation } = reading.declared
  const channels = sizeOf(picture, 'C')
  if (!permutation || channels === 1 || channels > COLOUR_CHANNELS) return []
  const meant = inverse(permutation)
  const given = permuted(picture.dimNames, permutation)
  const wanted = permuted(picture.dimNames, meant)
  const endsInPicture = (names: string[]): boolean => /(HW|WH)C?$/.test(names.join(''))
  if (endsInPicture(given) || !endsInPicture(wanted)) return []
  const fix = { permutation: meant }
  const message =
    `The values are stored ${picture.dimNames.join(', ')}, so the permutation [${permutation.join(', ')}] gives ${given.join(', ')}, ` +
    `which is no picture. Its inverse, [${meant.join(', ')}], gives ${wanted.join(', ')}. pyarrow’s from_numpy_ndarray writes this mistake.`
  return [
    {
      kind: 'inverse-permutation',
      title: 'Inverted permutation',
      message,
      rows: null,
      fix,
      example: { row, recipe: fix },
    },
  ]
}

/** What is wrong with the column as a whole, or worth knowing. */
export function columnFindings(survey: Survey, shapesVary: boolean): Finding[] {
  const { declared, picture, relation } = survey.reading
  if (!picture) return []
  const findings = {
    agrees: () =>
      isMisnamed(declared, picture) ? [misnamed(survey, picture, shapesVary)] : inversePermutation(survey, picture),
    flattened: () => [missingShape(survey, picture, shapesVary)],
    differs: () => [mismatch(survey, picture, shapesVary)],
  }[relation]()
  if (!survey.scaling) return findings
  const title = 'Normalised values'
  return [...findings, { kind: 'normalised', title, ...survey.scaling, rows: null, fix: null, example: null }]
}
