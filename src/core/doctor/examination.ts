import { permuted } from '../tensor/permutation.ts'
import { elementCount, type Layout, type Run, sameItems, type TensorRun } from '../tensor/tensor.ts'
import { formatShape } from '../text/format.ts'
import { asElements, type ElementType } from './bytes.ts'
import { columnFindings } from './column-findings.ts'
import { type Diagnosis, isProblem } from './finding.ts'
import { describeMisfit } from './mismatch.ts'
import { type OddRowTest, oddRowTest, packed } from './odd-row.ts'
import type { Geometry } from './picture.ts'
import { layoutOf, recipeFor, signalOf } from './reading.ts'
import { rowFindings, type RowTally } from './row-findings.ts'
import type { Survey } from './survey.ts'
import { isConstant, nonFiniteRows } from './values.ts'

/** Holds rows to the standard that a survey set, as they stream by, and sums up. */
export class Examination {
  private readonly survey: Survey | null
  private readonly tally: RowTally = { odd: [], nonFinite: [], constant: [], invalid: [] }
  private shapesVary = false
  private lastTest: { key: string; test: OddRowTest | null } | null = null

  constructor(survey: Survey | null) {
    this.survey = survey
  }

  /** Call in row order. */
  add(run: Run, firstRow: number): void {
    if (run.kind === 'null') return
    if (run.kind === 'invalid') {
      this.tally.invalid.push(firstRow)
      this.tally.firstError ??= run.error
      return
    }
    const isUsual = sameItems(run.shape, this.survey?.reading.declared.shape ?? run.shape)
    this.shapesVary ||= !isUsual
    const element = isUsual ? (this.survey?.reading.element ?? null) : null
    const values = asElements(run, element)
    const length = elementCount(values.shape)
    for (const index of nonFiniteRows(values)) this.tally.nonFinite.push(firstRow + index)

    const misfit = this.survey && !isUsual ? describeMisfit(this.survey, run.shape) : null
    const test = misfit ? null : this.testFor(run, length, isUsual)
    const read = test && signalOf(values, null).read
    for (let index = 0; index < run.count; index++) {
      const row = firstRow + index
      if (misfit) this.addOdd(row, () => ({ seen: misfit, example: { row, recipe: {} } }))
      if (isConstant(values, index)) this.tally.constant.push(row)
      else if (test && read) this.testRow(row, run, test({ read, start: index * length }), element)
    }
  }

  finish(): Diagnosis {
    const { survey } = this
    const findings = [...(survey ? columnFindings(survey, this.shapesVary) : []), ...rowFindings(this.tally)]
    findings.sort((a, b) => Number(isProblem(b)) - Number(isProblem(a)))
    if (!survey) return { layout: null, findings, candidates: [] }
    const { reading, row } = survey
    const candidates = (this.shapesVary ? [] : reading.candidates).map((picture) => ({
      row,
      layout: layoutOf(reading, picture),
      recipe: recipeFor(reading, picture),
    }))
    return { layout: reading.picture && layoutOf(reading, reading.picture), findings, candidates }
  }

  private addOdd(row: number, describe: () => NonNullable<RowTally['firstOdd']>): void {
    this.tally.odd.push(row)
    this.tally.firstOdd ??= describe()
  }

  private testRow(row: number, declared: Layout, found: Geometry | null, element: ElementType | null): void {
    if (!found) return
    const { reading } = this.survey!
    const usual = reading.picture!.dimNames.join(', ')
    this.addOdd(row, () => ({
      seen: `holds ${formatShape(found.shape, found.dimNames)} where the rest hold ${this.shapesVary ? usual : formatShape(reading.picture!.shape, reading.picture!.dimNames)}, so it looks scrambled beside them`,
      example: { row, recipe: recipeFor({ ...reading, declared, element }, found) },
    }))
  }

  private testFor(run: TensorRun, length: number, isUsual: boolean): OddRowTest | null {
    const key = run.shape.join()
    if (this.lastTest?.key !== key) {
      const [picture, order] = [this.survey?.reading.picture, this.survey?.order]
      const expected = isUsual ? picture : picture && order && packed(permuted(run.shape, order), picture.dimNames)
      this.lastTest = { key, test: expected ? oddRowTest(expected, length) : null }
    }
    return this.lastTest.test
  }
}
