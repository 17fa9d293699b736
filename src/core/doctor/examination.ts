import { advice } from '../errors.ts'
import { isEmptyRecipe } from '../recipe/flags.ts'
import { DTYPES } from '../tensor/dtype.ts'
import { permuted } from '../tensor/permutation.ts'
import { elementCount, type Layout, type Run, sameItems, type TensorRun } from '../tensor/tensor.ts'
import { formatShape } from '../text/format.ts'
import { asElements, type ElementType } from './bytes.ts'
import { columnFindings } from './column-findings.ts'
import { type Diagnosis, problemsFirst } from './finding.ts'
import { describeMisfit } from './mismatch.ts'
import { refitting, unscrambling } from './odd-repairs.ts'
import { type OddRowTest, oddRowTest, packed } from './odd-row.ts'
import type { Geometry } from './picture.ts'
import { layoutOf, recipeFor, signalOf } from './reading.ts'
import { emptyRowTally, type Oddity, rowFindings, type RowTally } from './row-findings.ts'
import { LONGEST_EMBEDDING, type Survey } from './survey.ts'
import { isConstant, nonFiniteRows } from './values.ts'

const MISFITS_LISTED = 20
/** Fewer lengths below the usual one are accidents. */
const FEWEST_CUT_LENGTHS = 3

/** Leaving rows out is the user's choice, so it is told, and is no part of the fix. */
function withoutMisfits(rows: number[]): string {
  const flag = rows.length > MISFITS_LISTED ? '--leave-out' : `--leave-out ${rows.join(',')}`
  return ` The fix is for the usual rows. To export it, ${advice(`add ${flag} for the odd ones`, 'leave the odd ones out')}.`
}

/** Holds rows to the standard that a survey set, as they stream by. */
export class Examination {
  readonly tally = emptyRowTally()
  private readonly survey: Survey | null
  private lastTest: { key: string; test: OddRowTest | null } | null = null

  constructor(survey: Survey | null) {
    this.survey = survey
  }

  /** Call in row order. `nonFinite` saves the search for those rows of the run, where they are known. */
  add(run: Run, firstRow: number, nonFinite?: number[]): void {
    const { survey, tally } = this
    if (run.kind === 'null') return
    if (run.kind === 'invalid') {
      tally.invalid.push(firstRow)
      tally.firstError ??= run.error
      return
    }
    const isUsual = sameItems(run.shape, survey?.reading.declared.shape ?? run.shape)
    tally.shapesVary ||= !isUsual
    const element = isUsual ? (survey?.reading.element ?? null) : null
    const values = asElements(run, element)
    const length = elementCount(values.shape)
    for (const index of (element ? null : nonFinite) ?? nonFiniteRows(values)) tally.nonFinite.push(firstRow + index)

    const seen = survey && !isUsual ? describeMisfit(survey, run.shape) : null
    const misfit = seen
      ? { seen, shown: {}, repair: refitting(survey!, run), ...(run.shape.length === 1 && { length }) }
      : null
    const test = misfit ? null : this.testFor(run, length, isUsual)
    const read = test && signalOf(values, null).read
    for (let index = 0; index < run.count; index++) {
      const row = firstRow + index
      if (misfit) tally.odd.push({ row, oddity: misfit })
      if (isConstant(values, index)) tally.constant.push(row)
      else if (test && read) {
        const found = test({ read, start: index * length })
        if (found) tally.odd.push({ row, oddity: this.scrambled(run, found, element) })
      }
    }
  }

  finish(): Diagnosis {
    return diagnose(this.survey, this.tally)
  }

  private scrambled(declared: Layout, found: Geometry, element: ElementType | null): Oddity {
    const { reading, isUniform } = this.survey!
    const { shape, dimNames } = reading.picture!
    const usual = isUniform ? formatShape(shape, dimNames) : dimNames.join(', ')
    return {
      seen: `holds ${formatShape(found.shape, found.dimNames)} where the rest hold ${usual}, so it looks scrambled beside them`,
      shown: recipeFor({ ...reading, declared, element }, found),
      repair: unscrambling(this.survey!, found),
    }
  }

  private testFor(run: TensorRun, length: number, isUsual: boolean): OddRowTest | null {
    const key = run.shape.join()
    if (this.lastTest?.key !== key) {
      const picture = this.survey?.reading.picture
      const order = this.survey?.order
      const expected = isUsual ? picture : picture && order && packed(permuted(run.shape, order), picture.dimNames)
      this.lastTest = { key, test: expected ? oddRowTest(expected, length) : null }
    }
    return this.lastTest.test
  }
}

/** Texts and sounds that were cut at a limit, where the sample held too few of the shorter ones to show it. */
function areCutAtLimit({ reading: { declared, picture } }: Survey, { odd }: RowTally): boolean {
  const [limit] = declared.shape
  const maybeEmbedding = DTYPES[declared.dtype].kind === 'float' && limit <= LONGEST_EMBEDDING
  const lengths = new Set(odd.map(({ oddity }) => oddity.length ?? Infinity))
  return !picture && !maybeEmbedding && lengths.size >= FEWEST_CUT_LENGTHS && [...lengths].every((own) => own < limit)
}

/** Sums up the survey and the rows that were held to it. */
export function diagnose(survey: Survey | null, found: RowTally): Diagnosis {
  const tally = survey && areCutAtLimit(survey, found) ? { ...found, odd: [] } : found
  const misfits = tally.odd.filter(({ oddity }) => isEmptyRecipe(oddity.shown)).map(({ row }) => row)
  const whole = (survey ? columnFindings(survey, tally.shapesVary) : []).map((finding) =>
    finding.fix && misfits.length > 0 ? { ...finding, message: finding.message + withoutMisfits(misfits) } : finding,
  )
  const findings = problemsFirst([...whole, ...rowFindings(tally)])
  if (!survey) return { layout: null, findings, candidates: [] }
  const { reading, row } = survey
  const candidates = (tally.shapesVary ? [] : reading.candidates).map((picture) => ({
    row,
    layout: layoutOf(reading, picture),
    recipe: recipeFor(reading, picture),
  }))
  return { layout: reading.picture && layoutOf(reading, reading.picture), findings, candidates }
}
