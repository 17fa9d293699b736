import { emptyRowTally, mergeRowTally, type RowTally } from '../../core/doctor/row-findings.ts'
import type { Outlines } from '../../core/doctor/whole/misaligned.ts'
import { OUTLINE_LENGTH } from '../../core/doctor/whole/outline.ts'
import type { Part } from '../../core/doctor/whole/scanned.ts'
import { type Histogram, mergeHistograms } from '../../core/stats/histogram.ts'
import { type MeanPicture, mergeMeanPictures } from '../../core/stats/mean-picture.ts'
import { appendFigures, emptyFigures, type RowFigures } from '../../core/stats/row-figures.ts'
import { emptyTally, mergeTally, type Tally } from '../../core/stats/tally.ts'
import type { Shard } from '../../dataset/dataset.ts'
import type { ColumnPartial, ColumnTask } from './fold.ts'

/** All that has been merged so far of one column of one data set. */
export interface ColumnPass {
  task: ColumnTask
  tally: Tally
  /** These four stay empty where only statistics are wanted. */
  parts: Part[]
  figures: RowFigures
  rows: RowTally
  outlines: Outlines[]
  histograms: Histogram[]
  meanPicture: MeanPicture | null
}

export function startColumn(task: ColumnTask, rows: number): ColumnPass {
  return {
    task,
    tally: emptyTally(),
    parts: [],
    figures: emptyFigures(task.standard ? rows : 0),
    rows: emptyRowTally(),
    outlines: task.partners.map((picture) => ({ picture, values: new Float32Array(rows * OUTLINE_LENGTH) })),
    histograms: [],
    meanPicture: null,
  }
}

/** Call in row order. */
export function mergePartial(pass: ColumnPass, partial: ColumnPartial, { location, firstRow, rows }: Shard): void {
  const { tally, examined, histograms, meanPicture } = partial
  mergeTally(pass.tally, tally)
  pass.histograms = histograms.map((own, channel) =>
    mergeHistograms(own, pass.histograms[channel] ?? { ...own, counts: [] }),
  )
  pass.meanPicture = pass.meanPicture && meanPicture ? mergeMeanPictures(pass.meanPicture, meanPicture) : meanPicture
  if (!examined) return
  if (pass.parts.at(-1)?.firstRow !== firstRow)
    pass.parts.push({ name: location.name, firstRow, rows, tally: emptyTally(), pixels: [] })
  const part = pass.parts.at(-1)!
  mergeTally(part.tally, tally)
  part.pixels.push(...examined.pixels)
  partial.outlines.forEach((values, index) =>
    pass.outlines[index].values.set(values, pass.figures.count * OUTLINE_LENGTH),
  )
  appendFigures(pass.figures, examined.figures)
  mergeRowTally(pass.rows, examined.rows)
}
