import type { Statistics } from '../../stats/statistics.ts'
import { DTYPES } from '../../tensor/dtype.ts'
import { plural } from '../../text/format.ts'
import type { Finding } from '../finding.ts'
import { BYTES, type Coding, codingsFor, levelOf, likelyCoding, wholeLevel } from './codings.ts'
import type { Judged } from './column.ts'
import { describeDifferences, differences, mending } from './differences.ts'
import { paletteOf, swapEvidence } from './palette.ts'
import { colourLevels, type Profile } from './profile.ts'
import { finding, shown, sum } from './scanned.ts'

/** What a column is held to. Whatever is left out is not asked for. */
export interface ReferenceColumn extends Partial<Pick<Statistics, 'nan' | 'infinite' | 'nullRows'>> {
  name: string
  profile: Profile | null
}

/** Fewer levels between the extremes would fit a wider coding too. */
const FEWEST_LEVELS = 8

/** The coding that saved extremes show: the column's own, if they fit that. */
function savedCoding({ dtype, min, max, channels }: Profile, own: Profile): Pick<Profile, 'coding' | 'isProven'> {
  if (dtype && DTYPES[dtype].kind !== 'float') return { coding: dtype === 'uint8' ? BYTES : null, isProven: true }
  const extremes = (
    channels?.every((one) => one.min !== undefined && one.max !== undefined) ? channels : [{ min, max }]
  ).map((one) => ({ min: one.min ?? NaN, max: one.max ?? NaN }))
  const fits = (coding: Coding): boolean =>
    extremes.every((one, channel) => {
      const levels = (value: number): number[] =>
        (extremes.length > 1 ? [channel] : [...coding.mean.keys()]).map((c) =>
          wholeLevel(coding, value, c, dtype ?? 'float32'),
        )
      return levels(one.max).some((high) => levels(one.min).some((low) => high - low >= FEWEST_LEVELS))
    })
  const proven = [...(own.coding ? [own.coding] : []), ...codingsFor(extremes.length)].find(fits)
  return proven ? { coding: proven, isProven: true } : { coding: extremes.length === 3 ? likelyCoding(extremes) : null }
}

/** In standard errors: how far apart the two sides' red less blue must be, and how near once swapped. */
const MEANS = { apart: 4.5, near: 3.5, nearShare: 0.25 }

/** Saved statistics keep only each channel's mean, so only a lean towards red or blue can show. */
function areMeansSwapped(own: Profile, theirs: Profile): boolean {
  const lean = ({ channels, coding }: Profile): number =>
    channels?.length === 3 && coding
      ? levelOf(coding, channels[0].mean!, 0) - levelOf(coding, channels[2].mean!, 2)
      : NaN
  const leans = colourLevels(own).map(
    (levels) => (3 * levels.reduce((total, level, at) => total + level * (1 - (at % 3)), 0)) / levels.length,
  )
  const mean = sum(leans) / leans.length
  const variance = sum(leans.map((one) => (one - mean) ** 2)) / (leans.length - 1)
  const error = Math.sqrt(variance * (1 / own.rows + 1 / theirs.rows))
  const apart = Math.abs(lean(own) - lean(theirs))
  const near = Math.abs(lean(own) + lean(theirs))
  return (
    apart > Math.max(2, MEANS.apart * error) &&
    near < Math.min(apart / 2, Math.max(MEANS.near * error, MEANS.nearShare * apart))
  )
}

export function unlikeReference(message: string, more: Partial<Finding> = {}): Finding {
  return finding({ kind: 'unlike-reference', title: 'Unlike the reference', message, ...more })
}

function inValues({ column, profile: own }: Judged, saved: Profile | null): Finding[] {
  if (!own || !saved) return []
  const theirs = saved.seen || own.seen!.sort !== 'picture' ? saved : { ...saved, ...savedCoding(saved, own) }
  const isSwapped = theirs.seen
    ? swapEvidence(paletteOf(colourLevels(own)), paletteOf(colourLevels(theirs))) > 0
    : areMeansSwapped(own, theirs)
  const found = differences(own, theirs, { isSwapped, among: 'reference' })
  if (found.length === 0) return []
  const recipe = mending(found, own, theirs)
  const { row } = own.seen!
  return [
    unlikeReference(`The values ${describeDifferences(found, 'the reference')}.`, {
      repairs: recipe ? [{ recipe }] : [],
      evidence: [
        { caption: 'As stored', ...shown(column, row) },
        ...(recipe ? [{ caption: 'Like the reference', ...shown(column, row, recipe) }] : []),
      ],
    }),
  ]
}

export function againstReference(judged: Judged, own: Statistics, reference: ReferenceColumn): Finding[] {
  const extra = (count: number, allowed: number | undefined, noun: string): string[] =>
    count > 0 && allowed === 0 ? [`The column has ${plural(count, noun)}, and the reference has none.`] : []
  const lacks = [
    ...(own.rowsRead === 0 ? ['There are no rows.'] : []),
    ...extra(own.nan, reference.nan, 'NaN value'),
    ...extra(own.infinite, reference.infinite, 'infinite value'),
    ...extra(own.nullRows, reference.nullRows, 'null row'),
  ]
  return [...inValues(judged, reference.profile), ...lacks.map((message) => unlikeReference(message))]
}
