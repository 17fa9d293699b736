import type { Recipe } from '../../recipe/recipe.ts'
import { defaultRoles } from '../../render/roles.ts'
import { type Difference, differences, mending } from './differences.ts'
import { emptyPalette, joined, paletteOf, swapEvidence, swapped, warmthOf } from './palette.ts'
import { colourLevels, type Profile } from './profile.ts'
import { best, groupBy, sum } from './scanned.ts'

/** A shard or split that is unlike the others. */
export interface OddPart {
  index: number
  /** The index of one that is like most. */
  usual: number
  differences: Difference[]
  recipe: Recipe | null
}

/** Which parts have red and blue the other way round than most rows have. */
function swappedParts(profiles: Profile[]): boolean[] {
  const palettes = profiles.map((profile) => paletteOf(colourLevels(profile)))
  const flags = profiles.map(() => false)
  let all = palettes.reduce((a, b) => joined(a, b), emptyPalette())
  const evidence = (index: number): number =>
    flags[index] ? 0 : swapEvidence(palettes[index], joined(all, palettes[index], -1))
  // Each part that is put right makes the others clearer, and may clear the one that it was the mirror image of.
  for (let hasChanged = all.rows > 0; hasChanged;) {
    hasChanged = false
    const ranked = profiles.map((_, index) => ({ index, lead: evidence(index) })).filter(({ lead }) => lead > 0)
    for (const { index } of ranked.sort((a, b) => b.lead - a.lead)) {
      if (evidence(index) === 0) continue
      all = joined(joined(all, palettes[index], -1), swapped(palettes[index]))
      hasChanged = flags[index] = true
    }
  }
  if (!flags.includes(true)) return flags
  const lead = sum(profiles.map(({ rows }, index) => (palettes[index].rows === 0 ? 0 : flags[index] ? rows : -rows)))
  // Between equal sides, photos are more often warm.
  const isTheRestOdd = lead === 0 ? warmthOf(all) < 0 : lead > 0
  return flags.map((flag, index) => palettes[index].rows > 0 && flag !== isTheRestOdd)
}

function kindOf({ dtype, shape, dimNames, coding, seen }: Profile): string {
  const { roles } = defaultRoles(shape!, dimNames ?? null)
  const layout = seen!.sort === 'other' ? shape!.length : `${roles.join()} ${shape![roles.indexOf('colour')]}`
  return `${dtype} ${layout} ${coding?.name}`
}

/** A part like most: of the kind with the most rows, and within it of middling magnitude. */
function usualPart(profiles: Profile[], among: number[]): number {
  const rowsOf = (indices: number[]): number => sum(indices.map((index) => profiles[index].rows))
  const kinds = groupBy(among, (index) => kindOf(profiles[index]))
  const kind = best(kinds, (indices) => rowsOf(indices) - (profiles[indices[0]].coding?.meant ? 0.5 : 0))
  const sized = kind.filter((index) => profiles[index].seen!.magnitudes[1] > 0)
  sized.sort((a, b) => profiles[a].seen!.magnitudes[1] - profiles[b].seen!.magnitudes[1])
  let left = rowsOf(sized) / 2
  const middle = sized.find((index) => (left -= profiles[index].rows) <= 0) ?? kind[0]
  const alike = groupBy(kind, (index) => (profiles[index].seen!.sort === 'other' ? profiles[index].shape!.join() : ''))
  const commonest = best(alike, rowsOf)
  return commonest.includes(middle) ? middle : commonest[0]
}

/** The parts that differ from most. Between equal sides, the first is taken as right. */
export function oddParts(profiles: Profile[], among: 'shards' | 'splits'): OddPart[] {
  if (profiles.length < 2) return []
  const areSwapped = swappedParts(profiles)
  const indices = profiles.map((_, index) => index)
  const usual = usualPart(
    profiles,
    indices.filter((index) => !areSwapped[index]),
  )
  return indices.flatMap((index) => {
    const found = differences(profiles[index], profiles[usual], { isSwapped: areSwapped[index], among })
    const recipe = mending(found, profiles[index], profiles[usual])
    return found.length > 0 ? [{ index, usual, differences: found, recipe }] : []
  })
}
