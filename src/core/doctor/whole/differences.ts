import type { Recipe } from '../../recipe/recipe.ts'
import { defaultRoles } from '../../render/roles.ts'
import { formatFigure } from '../../stats/statistics.ts'
import { dimKind } from '../../tensor/dim-names.ts'
import { type DType, DTYPES, itemSize } from '../../tensor/dtype.ts'
import { isIdentity, isPermutation } from '../../tensor/permutation.ts'
import { elementCount, sameItems } from '../../tensor/tensor.ts'
import { formatShape } from '../../text/format.ts'
import { toColour } from '../odd-repairs.ts'
import { LONGEST_EMBEDDING } from '../survey.ts'
import { knownFactor, type Magnitudes, OVERSHOOT, recoding, reversed } from './codings.ts'
import { describeRange } from './mixed-scale.ts'
import { ownCoding, type Profile } from './profile.ts'

/** One way in which some rows are unlike others. `own` and `theirs` go on from "the values are". */
export interface Difference {
  aspect: 'layout' | 'dtype' | 'scale' | 'channel order'
  own: string
  theirs: string
  /** Null where no recipe mends it. */
  recipe: Recipe | null
}

const isPicture = ({ seen }: Profile): boolean => seen?.sort === 'picture'

/** What each dimension is: its role in a picture, or else its name. */
function meaningsOf({ shape, dimNames }: Profile, asPicture: boolean): string[] | null {
  if (asPicture) return defaultRoles(shape!, dimNames ?? null).roles
  return dimNames?.map((name) => dimKind(name) ?? name) ?? null
}

/** The index in `own` of each item of `theirs`, taking equal items in turn. */
function matching<T>(own: T[], theirs: T[]): number[] {
  const order: number[] = []
  for (const item of theirs) order.push(own.findIndex((other, dim) => other === item && !order.includes(dim)))
  return order
}

/** Splits may be of other sizes on purpose, so sizes count only if `isStrict`, or as the width of vectors. */
function inLayout(own: Profile, theirs: Profile, isStrict: boolean): Difference | null {
  if (!own.shape || !theirs.shape) return null
  if (Boolean(own.flat) !== Boolean(theirs.flat)) return inFlatLayout(own, theirs, isStrict)
  const ours = own.shape
  const wanted = theirs.shape
  const differing = (recipe: Recipe | null): Difference => ({
    aspect: 'layout',
    own: formatShape(ours, own.dimNames),
    theirs: formatShape(wanted, theirs.dimNames),
    recipe,
  })
  const areFixed = own.isUniform && theirs.isUniform && Math.min(own.rows, theirs.rows) > 1
  if (ours.length !== wanted.length) {
    const isSqueezed = sameItems(
      ...([ours, wanted].map((shape) => shape.filter((size) => size > 1)) as [number[], number[]]),
    )
    const as = { sizes: wanted, ...(theirs.dimNames && { names: theirs.dimNames }) }
    return differing(isSqueezed && areFixed ? { as } : null)
  }
  const asPicture = own.seen?.sort !== 'other' && ours.length > 2
  const meanings = [own, theirs].map((profile) => meaningsOf(profile, asPicture))
  const byMeaning = meanings[0] && meanings[1] && matching(meanings[0], meanings[1])
  const bySize = areFixed && own.seen?.sort === 'other' ? matching(ours, wanted) : null
  const order = [byMeaning, bySize].find((found) => found && isPermutation(found, ours.length))
  if (order && !isIdentity(order)) {
    const { dimNames } = own
    return differing({
      to: dimNames && new Set(dimNames).size === order.length ? order.map((dim) => dimNames[dim]) : order,
    })
  }
  const colour = asPicture ? meanings[0]!.indexOf('colour') : -1
  if (colour >= 0 && ours[colour] !== wanted[colour]) {
    const indices = toColour(ours[colour])
    return differing(indices && wanted[colour] === 3 ? { take: [{ dim: colour, indices }] } : null)
  }
  const isVector = ours.length === 1 && areFixed && DTYPES[own.dtype!].kind === 'float' && ours[0] <= LONGEST_EMBEDDING
  const mustMatch = isVector || (isStrict && theirs.isUniform && (theirs.rows > 1 || own.rows === 1))
  return mustMatch && !(sameItems(ours, wanted) && own.isUniform) ? differing(null) : null
}

/** Only one side's flat rows were seen to be pictures. Saved statistics, and a few rows, do not show that. */
function inFlatLayout(own: Profile, theirs: Profile, isStrict: boolean): Difference | null {
  const declared = ({ flat, ...rest }: Profile): Profile => ({ ...rest, ...flat })
  const found = inLayout(declared(own), declared(theirs), isStrict)
  const { shape, dimNames, flat, isUniform } = own
  const fits =
    flat && isUniform && sameItems(shape!, theirs.shape!) && elementCount(shape!) === elementCount(flat.shape!)
  return found && { ...found, recipe: fits ? { as: { sizes: shape, names: dimNames! } } : null }
}

/** Pictures whose brightness is this far apart are not just darker: a night is about a tenth of a day. */
const PICTURE_RATIO = 50
/** Against a reference, values may be this many times as spread, or lie this many deviations away. */
const REFERENCE = { ratio: 8, pictureRatio: 3.5, deviations: 4, values: 200 }
/** Normal values stay within six deviations, and their rows within a far smaller ratio. */
const HEAVY_TAIL = { deviations: 10, rowRatio: 3 }
const FEWEST_ROWS = 8

function magnitudesOf({ seen, min, max, mean, std }: Profile, byRows: boolean): Magnitudes {
  const largest = Math.max(-(min ?? 0), max ?? NaN)
  const overall = Math.hypot(mean ?? NaN, std ?? 0)
  return { largest, typical: byRows ? seen!.magnitudes[1] : Number.isNaN(overall) ? largest : overall }
}

function describeScale({ coding, min, max, mean, std }: Profile): string {
  if (coding) return coding.name
  if (min !== undefined && max !== undefined) return describeRange(min, max)
  const known = { 'at least': min, 'at most': max, around: mean, 'spread by': std }
  return Object.entries(known)
    .flatMap(([words, figure]) => (figure === undefined ? [] : `${words} ${formatFigure(figure)}`))
    .join(', ')
}

/** Null where the scales agree; a null recipe where they do not, and nothing known lies between them. */
function rescaling(own: Profile, theirs: Profile, { isSwapped, among }: Comparison): { recipe: Recipe | null } | null {
  if (own.coding && theirs.coding) {
    // A split on a wrong scale has a finding of its own, whose repair comes first.
    const meant = among === 'splits' ? theirs.coding.meant : undefined
    const from = (meant && own.coding.meant) ?? own.coding
    const recipe = recoding(isSwapped ? reversed(from) : from, meant ?? theirs.coding)
    const areGuesses = own.coding.isNormalised && theirs.coding.isNormalised && !(own.isProven && theirs.isProven)
    return (recipe.scale || recipe.shift) && !areGuesses ? { recipe } : null
  }
  const byRows = Boolean(own.seen && theirs.seen)
  const ours = magnitudesOf(own, byRows)
  const wanted = magnitudesOf(theirs, byRows)
  if (own.seen?.sort === 'mask') {
    const areBinary = own.seen.isBinary && theirs.seen?.isBinary !== false
    const tops = [ours.largest, wanted.largest]
    return areBinary && tops.includes(1) && tops.includes(255) ? { recipe: { scale: [tops[1] / tops[0]] } } : null
  }
  const isSigned = ({ min = 0, max = Infinity }: Profile): boolean => min < -OVERSHOOT * max
  const isLarger = ours.typical > wanted.typical
  const factor = knownFactor(isLarger ? wanted : ours, isLarger ? ours : wanted, isSigned(own) && isSigned(theirs))
  const ratio = isLarger ? ours.typical / wanted.typical : wanted.typical / ours.typical
  const [low, high] = isLarger ? [theirs, own] : [own, theirs]
  const areApart = !byRows || high.seen!.magnitudes[0] > 4 * low.seen!.magnitudes[2]
  const areSamples = isPicture(own) || (Number.isInteger(high.max) && elementCount(own.shape!) >= REFERENCE.values)
  if (factor && areApart && areSamples) return { recipe: { scale: [isLarger ? 1 / factor : factor] } }
  if (isPicture(own)) {
    const isPlain = ({ coding }: Profile): boolean => coding?.isNormalised === false
    const isOnlyOneNormalised = (isPlain(own) && isSigned(theirs)) || (isPlain(theirs) && isSigned(own))
    if (!isOnlyOneNormalised && !(areApart && ratio > PICTURE_RATIO && ratio < Infinity)) return null
    const [from, to] = [own, theirs].map((side) => side.coding ?? ownCoding(side))
    return { recipe: from && to && recoding(isSwapped ? reversed(from) : from, to) }
  }
  const areVectors = byRows && own.isUniform && theirs.isUniform && Math.min(own.rows, theirs.rows) > 1
  const isOnlyOneUnit = areVectors && own.seen!.isUnitLength !== theirs.seen!.isUnitLength && areApart
  return isOnlyOneUnit ? { recipe: null } : null
}

/** A few rows may all be small ones. And where rows vary much, as counts do, the deviation is that of the largest. */
function owesSpreadToChance(own: Profile, theirs: Profile): boolean {
  const isNarrower = own.std! < theirs.std!
  if (isNarrower && own.rows < Math.min(FEWEST_ROWS, theirs.rows)) return true
  const [small, , large] = own.seen!.magnitudes
  const { min, max, mean, std } = isNarrower ? theirs : own
  return large > HEAVY_TAIL.rowRatio * small && Math.max(max! - mean!, mean! - min!) > HEAVY_TAIL.deviations * std!
}

/** A reference stands for the same data, so even values on no known scale may not stray far from it. */
function straysFrom(own: Profile, theirs: Profile): boolean {
  const { mean, std, coding } = theirs
  if (own.seen?.sort === 'mask' || (own.coding && coding) || own.rows * elementCount(own.shape!) < REFERENCE.values)
    return false
  if (!(own.std! > 0) || std === 0) return false
  // A figure that was deleted gives NaN, which passes.
  const isWider =
    !owesSpreadToChance(own, theirs) &&
    Math.abs(Math.log(own.std! / std!)) > Math.log(isPicture(own) ? REFERENCE.pictureRatio : REFERENCE.ratio)
  return isWider || Math.abs(own.mean! - mean!) > REFERENCE.deviations * Math.max(own.std!, std ?? 0)
}

function inDtype({ dtype, min = 0, max = 0 }: Profile, theirs: Profile, isRescaled: boolean): Difference | null {
  if (!dtype || !theirs.dtype || dtype === theirs.dtype) return null
  const { kind } = DTYPES[theirs.dtype]
  const limit = kind === 'bool' ? 2 : 2 ** (8 * itemSize(theirs.dtype) - (kind === 'int' ? 1 : 0))
  const holds = max < limit && min >= (kind === 'int' ? -limit : 0) && [min, max].every(Number.isInteger)
  const recipe = kind === 'float' || holds || isRescaled ? {} : null
  return { aspect: 'dtype', own: dtype, theirs: theirs.dtype, recipe }
}

export interface Comparison {
  /** Whether red and blue are swapped, which takes more than two profiles to tell. */
  isSwapped: boolean
  among: 'shards' | 'splits' | 'reference'
}

export function differences(own: Profile, theirs: Profile, comparison: Comparison): Difference[] {
  const { isSwapped } = comparison
  const isReference = comparison.among === 'reference'
  const strays = isReference && straysFrom(own, theirs) ? { recipe: null } : null
  const scale = rescaling(own, theirs, comparison) ?? strays
  const colour = isSwapped ? defaultRoles(own.shape!, own.dimNames ?? null).roles.indexOf('colour') : -1
  const flip = [own.dimNames?.[colour] || colour]
  const found: (Difference | null)[] = [
    inLayout(own, theirs, isReference),
    inDtype(own, theirs, Boolean(scale?.recipe)),
    scale && { aspect: 'scale', own: describeScale(own), theirs: describeScale(theirs), ...scale },
    isSwapped ? { aspect: 'channel order', own: 'with red and blue swapped', theirs: '', recipe: { flip } } : null,
  ]
  return found.filter((difference) => difference !== null)
}

/** The one recipe that mends those of the differences that can be; null if none can. */
export function mending(found: Difference[], own: Profile, theirs: Profile): Recipe | null {
  const mended = found.filter(({ recipe }) => recipe)
  const has = (list: Difference[], aspect: string): boolean => list.some((one) => one.aspect === aspect)
  // Half a repair of the values would only hide the rest.
  if (mended.length === 0 || has(found, 'scale') !== has(mended, 'scale')) return null
  const recipe: Recipe = Object.assign({}, ...mended.map((one) => one.recipe))
  const isFloat = (type: DType): boolean => DTYPES[type].kind === 'float'
  const result = has(mended, 'scale') && !isFloat(own.dtype!) ? 'float32' : own.dtype!
  // Where a reference names no dtype, rescaled pictures stay floats: rounding could leave only black and white.
  const kept = theirs.dtype || own.seen?.sort === 'mask' ? own.dtype! : result
  const dtype = has(mended, 'dtype') ? theirs.dtype! : kept
  return {
    ...recipe,
    ...(isFloat(result) && !isFloat(dtype) && { round: true }),
    ...(result !== dtype && { cast: dtype }),
  }
}

const LIST = new Intl.ListFormat('en-GB')

/** "are float32 and from 0 to 255, where those of `others` are uint8 and from 0 to 1". */
export function describeDifferences(found: Difference[], others: string): string {
  const isSwapped = found.some(({ aspect }) => aspect === 'channel order')
  // One normalisation on swapped channels is another scale, but reads the same on both sides.
  const told = found.filter(({ own, theirs }) => theirs && !(isSwapped && own === theirs))
  const list = (side: 'own' | 'theirs'): string => LIST.format(told.map((one) => one[side]))
  const swap = `have the colours of ${others} only once red and blue are swapped, so one side is BGR`
  return [
    ...(told.length > 0 ? [`are ${list('own')}, where those of ${others} are ${list('theirs')}`] : []),
    ...(isSwapped ? [swap] : []),
  ].join('. They also ')
}
