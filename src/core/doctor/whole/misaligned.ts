import type { DimRef, Recipe } from '../../recipe/recipe.ts'
import { defaultRoles } from '../../render/roles.ts'
import { identity } from '../../tensor/permutation.ts'
import type { Exhibit, Finding } from '../finding.ts'
import { rowsThat } from '../row-findings.ts'
import { OUTLINE_LENGTH, SIZES, type Turn, TURNS } from './outline.ts'
import type { Profile } from './profile.ts'
import { best, finding, groupBy, type Scanned, shown, type Standard } from './scanned.ts'
import { isMeantAsMask, isNamedAsMask } from './standard.ts'
import { judgeTurns, type MaskRow } from './turns.ts'

/** One or two outlines can follow some edge by chance. */
const FEWEST_UNNAMED_ROWS = 8

/** A mask's rows against one column of pictures: `OUTLINE_LENGTH` numbers for each entry of the mask's figures. */
export interface Outlines {
  picture: string
  values: Float32Array
}

type Partner = Outlines & { standard: Standard }

function rowsOf({ figures }: Scanned, { values }: Outlines, skipped: ReadonlySet<number>): MaskRow[] {
  const rows: MaskRow[] = []
  for (let entry = 0; entry < figures.count; entry++) {
    const at = entry * OUTLINE_LENGTH
    const size = values[at + TURNS.length + 1]
    if (size === SIZES.unknown || skipped.has(figures.row[entry])) continue
    rows.push({
      row: figures.row[entry],
      fits: values.subarray(at, at + TURNS.length),
      points: values[at + TURNS.length],
      size,
    })
  }
  return rows
}

function describeTurn({ flipsY, flipsX, transposes }: Turn): string {
  if (transposes)
    return flipsY === flipsX ? (flipsY ? 'mirrored in the rising diagonal' : 'transposed') : 'turned by a quarter'
  return flipsY && flipsX ? 'turned by a half' : flipsY ? 'flipped top to bottom' : 'flipped left to right'
}

/** Where `keepsNames`, the height and width trade names first, so that a transposed column is still H × W. */
function recipeOf({ flipsY, flipsX, transposes }: Turn, { shape, dimNames }: Profile, keepsNames: boolean): Recipe {
  const { roles } = defaultRoles(shape!, dimNames ?? null)
  const y = roles.indexOf('y')
  const x = roles.indexOf('x')
  const names = dimNames?.every(Boolean) && new Set(dimNames).size === roles.length ? dimNames : null
  const dims: DimRef[] = names ?? identity(roles.length)
  const traded = <T>(items: T[]): T[] => items.with(y, items[x]).with(x, items[y])
  const renames = transposes && keepsNames && names
  const flip = [...(flipsY ? [y] : []), ...(flipsX ? [x] : [])].map((dim) => (renames ? traded(dims) : dims)[dim])
  return {
    ...(renames && { as: { names: traded(names), from: names } }),
    ...(flip.length > 0 && { flip }),
    ...(transposes && { to: renames ? dims : traded(dims) }),
  }
}

function exhibits(mask: Scanned, { picture, standard }: Partner, row: number, recipe?: Recipe): Exhibit[] {
  const under = shown({ dataset: mask.dataset, name: picture, standard }, row)
  return [
    { caption: `Row ${row} as stored`, ...under, overlay: shown(mask, row) },
    ...(recipe ? [{ caption: 'Repaired', ...under, overlay: shown(mask, row, recipe) }] : []),
  ]
}

/** `skipped` are rows of either column that are scrambled. Of several pictures, the mask belongs to the one it fits best. */
export function misaligned(
  mask: Scanned,
  profile: Profile,
  against: Partner[],
  skipped: ReadonlySet<number>,
): Finding[] {
  const judged = against.map((outlines) => {
    const rows = rowsOf(mask, outlines, skipped)
    return { ...outlines, rows, ...judgeTurns(rows) }
  })
  const sameSized = ({ rows }: (typeof judged)[number]): number =>
    rows.filter(({ size }) => size !== SIZES.other).length
  const own = best(judged, (one) => (one.followsEdges ? one.lead : 0) + sameSized(one) / (1 + one.rows.length))
  const { picture, rows, turned, isEveryRow, followsEdges } = own
  // A grid of whole numbers beside a picture may be anything, such as a map.
  const outlined = rows.filter(({ points }) => points > 0).length
  if (isNamedAsMask(mask.name) ? outlined === 0 : !followsEdges || outlined < FEWEST_UNNAMED_ROWS) return []

  const findings: Finding[] = []
  if (turned.length > 0) {
    const groups = groupBy(turned, ({ turn }) => String(turn)).sort((a, b) => b.length - a.length)
    const keepsNames = isEveryRow && !profile.flat && !mask.standard.survey?.reading.declared.permutation
    const repairs = groups.map((group) => ({
      ...(!isEveryRow && { rows: group.map(({ row }) => row) }),
      recipe: recipeOf(TURNS[group[0].turn], profile, keepsNames),
    }))
    const sentences = repairs.map((repair, index) => {
      const subject = repair.rows ? rowsThat(repair.rows, 'follows', 'follow') : 'The masks follow'
      return `${subject} the edges in "${picture}" only once ${describeTurn(TURNS[groups[index][0].turn])}.`
    })
    findings.push(
      finding({
        kind: 'misaligned',
        title: isEveryRow ? 'Masks are turned' : 'Some masks are turned',
        message: sentences.join(' '),
        rows: isEveryRow ? null : turned.map(({ row }) => row),
        repairs,
        evidence: exhibits(mask, own, best(groups[0], ({ lead }) => lead).row, repairs[0].recipe),
      }),
    )
  }
  const resized = rows.filter(({ size }) => size === SIZES.other).map(({ row }) => row)
  const shouldCover = followsEdges || 2 * resized.length < rows.length || isMeantAsMask(mask.name, profile.shape!)
  if (resized.length > 0 && shouldCover) {
    const isAll = resized.length === rows.length
    findings.push(
      finding({
        kind: 'misaligned',
        title: 'Masks of another size',
        message: `${isAll ? 'The masks have' : rowsThat(resized, 'has', 'have')} another height or width than "${picture}".`,
        rows: isAll ? null : resized,
        evidence: exhibits(mask, own, resized[0]),
      }),
    )
  }
  return findings
}
