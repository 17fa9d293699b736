import { commonestFirst, emptyTally, mergeTally } from '../../stats/tally.ts'
import { elementCount } from '../../tensor/tensor.ts'
import { formatCount } from '../../text/format.ts'
import { diagnose } from '../examination.ts'
import type { Diagnosis, Exhibit, Finding } from '../finding.ts'
import type { RowTally } from '../row-findings.ts'
import { describeDifferences } from './differences.ts'
import { mixedScale } from './mixed-scale.ts'
import { type OddPart, oddParts } from './parts.ts'
import { type Profile, profileOf, usualChannels } from './profile.ts'
import { finding, groupBy, type Part, type Scanned, shown } from './scanned.ts'

/** A file with fewer rows is judged row by row, as in a folder with a file for each picture. */
const FEWEST_ROWS = 4
/** Faulty rows that fill this share of their files are a fault of those files. Some rows always escape a test. */
const MOST_OF_A_FILE = 0.7
const FILES_NAMED = 3

/** A column of one data set, judged by itself. `profile` is of its sound rows; null where it has none. */
export interface Judged extends Diagnosis {
  column: Scanned
  profile: Profile | null
}

const holds = ({ firstRow, rows }: Part, row: number): boolean => row >= firstRow && row < firstRow + rows

/** The files that these ascending rows fill, if they lie in no other; else none. */
function filesFilledBy(rows: number[], parts: Part[]): Part[] {
  const filled: Part[] = []
  let at = 0
  for (const part of parts) {
    const first = at
    while (holds(part, rows[at])) at++
    if (at === first) continue
    if (at - first < Math.max(FEWEST_ROWS, MOST_OF_A_FILE * (part.tally.rows - part.tally.nullRows))) return []
    filled.push(part)
  }
  return filled.length < parts.length ? filled : []
}

function nameFiles(parts: Part[]): string {
  const more = parts.length > FILES_NAMED ? ` and ${formatCount(parts.length - FILES_NAMED)} more` : ''
  return (
    parts
      .slice(0, FILES_NAMED)
      .map(({ name }) => name)
      .join(', ') + more
  )
}

/** A row of the usual side, one of the other, and that one repaired, all on the usual side's scale. */
export function sideBySide(
  odd: OddPart,
  own: [Scanned, Profile],
  usual: [Scanned, Profile],
  names: string[],
): Exhibit[] {
  const { min = 0, max = 1 } = usual[1]
  const range: [number, number] = [min, max]
  const { row } = own[1].seen!
  return [
    { caption: names[0], ...shown(usual[0], usual[1].seen!.row), range },
    { caption: names[1], ...shown(own[0], row), range },
    ...(odd.recipe ? [{ caption: 'Repaired', ...shown(own[0], row, odd.recipe), range }] : []),
  ]
}

function unlikeShards(column: Scanned, faulty: ReadonlySet<number>): { found: Finding[]; odd: Map<Part, OddPart> } {
  const compared = (column.parts.length > 1 ? column.parts : []).flatMap((part) => {
    const profile = part.rows >= FEWEST_ROWS && profileOf(column, [part], faulty)
    return profile ? [{ part, profile }] : []
  })
  const odd = oddParts(
    compared.map(({ profile }) => profile),
    'shards',
  )
  const keyOf = ({ differences, recipe }: OddPart): string =>
    JSON.stringify([differences.map(({ aspect }) => aspect), recipe])
  const found = groupBy(odd, keyOf).map((group) => {
    const [first] = group
    const parts = group.map(({ index }) => compared[index].part)
    const usual = compared[first.usual]
    return finding({
      kind: 'parts-differ',
      title: parts.length === 1 ? 'A file differs from the rest' : 'Some files differ from the rest',
      message: `The values in ${nameFiles(parts)} ${describeDifferences(first.differences, 'the other files')}.`,
      repairs: first.recipe ? [{ files: parts.map(({ name }) => name), recipe: first.recipe }] : [],
      evidence: sideBySide(
        first,
        [column, compared[first.index].profile],
        [column, usual.profile],
        [usual.part.name, parts[0].name],
      ),
    })
  })
  return { found, odd: new Map(odd.map((one) => [compared[one.index].part, one])) }
}

/** Where whole files are scrambled in one way, also their rows that escaped the test are. */
function asFiles(odd: Finding, parts: Part[]): Finding {
  const filled = filesFilledBy(odd.rows!, parts)
  if (filled.length === 0 || odd.repairs?.length !== 1) return odd
  return {
    ...odd,
    kind: 'parts-differ',
    title: filled.length === 1 ? 'A file differs from the rest' : 'Some files differ from the rest',
    message: `The layout in ${nameFiles(filled)} is not that of the other files. ${odd.message}`,
    rows: null,
    repairs: [{ files: filled.map(({ name }) => name), recipe: odd.repairs[0].recipe }],
  }
}

/** The rows and the shards against each other. The findings come in the order in which their repairs apply. */
export function judgeColumn(column: Scanned, tally: RowTally): Judged {
  const { parts, standard } = column
  const usual = commonestFirst(parts.reduce((all, part) => mergeTally(all, part.tally), emptyTally())).at(0)
  if (!usual) return { ...diagnose(standard.survey, tally), column, profile: null }
  const mixed = mixedScale(column, usual.dtype, elementCount(usual.shape), usualChannels(parts) || 1)
  const mixedFiles = filesFilledBy(mixed?.rows ?? [], parts)

  const scrambled = tally.odd.map(({ row }) => row)
  const shards = unlikeShards(column, new Set(mixedFiles.length > 0 ? [] : mixed?.rows))
  const differsIn = (aspect: string): Part[] =>
    parts.filter((part) => shards.odd.get(part)?.differences.some((one) => one.aspect === aspect))
  const relaid = differsIn('layout')
  const odd = tally.odd.filter(({ row }) => !relaid.some((part) => holds(part, row)))
  const diagnosis = diagnose(standard.survey, { ...tally, odd })
  const rescaled = new Set(differsIn('scale'))
  const isToldOfFiles = mixedFiles.length > 0 && mixedFiles.every((part) => rescaled.has(part))

  const sound = parts.filter((part) => !shards.odd.has(part))
  return {
    ...diagnosis,
    findings: [
      ...diagnosis.findings.map((own) => (own.kind === 'odd-rows' ? asFiles(own, parts) : own)),
      ...(mixed && !isToldOfFiles ? [mixed] : []),
      ...shards.found,
    ],
    column,
    profile: profileOf(column, sound, new Set([...scrambled, ...(mixed?.rows ?? [])])),
  }
}
