import { defaultRoles } from '../../render/roles.ts'
import type { Finding } from '../finding.ts'
import { recoding } from './codings.ts'
import { looksLikeBgr } from './colour-order.ts'
import { type Judged, sideBySide } from './column.ts'
import { describeDifferences } from './differences.ts'
import { duplicateRows } from './duplicates.ts'
import { describeRange } from './mixed-scale.ts'
import { oddParts } from './parts.ts'
import { colourLevels } from './profile.ts'
import { finding, shown } from './scanned.ts'

function wrongScale({ column, profile }: Judged): Finding[] {
  if (!profile?.coding?.meant) return []
  const { coding, min = 0, max = 0, seen } = profile
  const fix = recoding(coding, coding.meant!)
  const range: [number, number] = coding.isNormalised ? [-2.5, 2.5] : [0, 1]
  return [
    finding({
      kind: 'wrong-scale',
      title: coding.divisor === 1 ? 'Normalised without dividing by 255' : 'Divided by 255 twice',
      message: `The values run ${describeRange(min, max)}, as pixels do once ${coding.name}.`,
      fix,
      evidence: [
        { caption: 'As a model gets it', ...shown(column, seen!.row), range },
        { caption: 'Repaired', ...shown(column, seen!.row, fix), range },
      ],
    }),
  ]
}

function colourOrder({ column, profile }: Judged): Finding[] {
  if (!profile?.coding || !looksLikeBgr(colourLevels(profile))) return []
  const { shape, dimNames = null, seen } = profile
  const colour = defaultRoles(shape!, dimNames).roles.indexOf('colour')
  const recipe = { ...column.standard.reading, flip: [dimNames?.[colour] || colour] }
  return [
    finding({
      kind: 'colour-order',
      title: 'The photos look like BGR',
      message:
        'The colours are blue and teal where photos are usually brown, red and yellow-green. OpenCV reads pictures as BGR, and most models expect RGB.',
      fix: recipe,
      evidence: [
        { caption: 'As RGB', ...shown(column, seen!.row) },
        { caption: 'As BGR', ...shown(column, seen!.row, recipe) },
      ],
    }),
  ]
}

/** Adds what shows in one column of several splits together, or of one alone. The training split comes first. */
export function judgeFamily(family: Judged[]): void {
  const compared = family.filter(({ profile }) => profile)
  const odd = oddParts(
    compared.map(({ profile }) => profile!),
    'splits',
  )
  const duplicates = duplicateRows(family.map(({ column }) => column))
  for (const [index, own] of family.entries()) {
    const unlike = odd.find((part) => compared[part.index] === own)
    const usual = unlike && compared[unlike.usual]
    const differsIn = (aspect: string): boolean => unlike?.differences.some((one) => one.aspect === aspect) ?? false
    const wrong = differsIn('scale') && !usual!.profile!.coding?.meant ? [] : wrongScale(own)
    if (wrong.length > 0) own.findings = own.findings.filter(({ kind }) => kind !== 'normalised')
    own.findings.push(...wrong)
    if (unlike && usual) {
      const names = [usual.column.dataset, own.column.dataset]
      own.findings.push(
        finding({
          kind: 'parts-differ',
          title: 'This part differs from the rest',
          message: `The values in ${names[1]} ${describeDifferences(unlike.differences, names[0])}.`,
          repairs: unlike.recipe ? [{ recipe: unlike.recipe }] : [],
          evidence: sideBySide(unlike, [own.column, own.profile!], [usual.column, usual.profile!], names),
        }),
      )
    }
    if (!differsIn('channel order')) own.findings.push(...colourOrder(own))
    if (duplicates[index]) own.findings.push(duplicates[index])
  }
}
