// What the pass makes of one batch of one column. It depends on the batch alone, so it may run on any thread.
import { Examination } from '../../core/doctor/examination.ts'
import { scatter } from '../../core/doctor/probe.ts'
import type { RowTally } from '../../core/doctor/row-findings.ts'
import { measureOutline, OUTLINE_LENGTH } from '../../core/doctor/whole/outline.ts'
import type { Pixels, Standard } from '../../core/doctor/whole/scanned.ts'
import { samplePixels } from '../../core/doctor/whole/standard.ts'
import { type Frame, framesOf } from '../../core/stats/frame.ts'
import { type Histogram, sampleHistograms } from '../../core/stats/histogram.ts'
import { type MeanPicture, meanPictureOf } from '../../core/stats/mean-picture.ts'
import { measureRun } from '../../core/stats/measure.ts'
import { addRows, emptyFigures, type RowFigures } from '../../core/stats/row-figures.ts'
import { addRun, emptyTally, physicalChannelDim, type Tally } from '../../core/stats/tally.ts'
import { byteLengthOf, elementCount, type Run } from '../../core/tensor/tensor.ts'
import { checkpoint, type Context } from '../../formats/context.ts'

/** Rows are examined this many at a time between checkpoints, since a suspect one takes milliseconds. */
const ROWS_AT_A_TIME = 256
const SHARES = 2 ** 20
/** Spectral bands and one-hot planes have no levels or colours to compare. */
const MOST_SAMPLED_CHANNELS = 4

/** What to find out about a column. Without a standard, only its statistics. */
export interface ColumnTask {
  name: string
  standard: Standard | null
  /** For a mask, the columns that may be its pictures. They come before it. */
  partners: string[]
  /** `share` is of the rows that go into the mean picture. */
  overview: { histograms: number; meanPicture: MeanPicture['shape'] | null; share: number } | null
}

/** Of which share of a file's rows pixels are kept, and how many of each. */
export interface PixelBudget {
  share: number
  count: number
}

/** Runs, each with the number of its first row. */
export type Runs = [run: Run, firstRow: number][]

export interface ColumnPartial {
  tally: Tally
  examined: { figures: RowFigures; rows: RowTally; pixels: Pixels[] } | null
  /** For each partner. */
  outlines: Float32Array[]
  histograms: Histogram[]
  meanPicture: MeanPicture | null
}

function* slicesOf(run: Run): Generator<Run> {
  if (run.kind !== 'tensors' || run.count <= ROWS_AT_A_TIME) return yield run
  const size = byteLengthOf(run)
  const elements = elementCount(run.shape)
  for (let first = 0; first < run.count; first += ROWS_AT_A_TIME) {
    const last = Math.min(run.count, first + ROWS_AT_A_TIME)
    const valid = run.valid?.subarray(first * elements, last * elements) ?? null
    yield { ...run, count: last - first, bytes: run.bytes.subarray(first * size, last * size), valid }
  }
}

/** The frames of about this share of the rows, each with its place among the runs' rows. */
function* framesIn(
  runs: Runs,
  { reading }: Standard,
  share: number,
): Generator<{ row: number; entry: number; frame: Frame }> {
  let first = 0
  for (const [run, firstRow] of runs) {
    let frameAt: ReturnType<typeof framesOf> | undefined
    for (let index = 0; run.kind === 'tensors' && index < run.count; index++) {
      if (scatter(firstRow + index, SHARES) >= share * SHARES) continue
      frameAt ??= framesOf(run, reading)
      if (!frameAt) break
      yield { row: firstRow + index, entry: first + index, frame: frameAt(index) }
    }
    first += run.count
  }
}

export async function foldColumn(
  { standard, overview }: ColumnTask,
  runs: Runs,
  budget: PixelBudget,
  context: Context,
): Promise<ColumnPartial> {
  const tally = emptyTally()
  const figures = standard && emptyFigures(runs.reduce((rows, [run]) => rows + run.count, 0))
  const examination = standard && new Examination(standard.survey)
  for (const [whole, firstRow] of runs) {
    let row = firstRow
    for (const run of standard ? slicesOf(whole) : [whole]) {
      await checkpoint(context)
      const entry = figures ? addRows(figures, row, run.count) : 0
      const measured = run.kind === 'tensors' ? measureRun(run, physicalChannelDim(run), figures, entry) : null
      addRun(tally, run, measured)
      examination?.add(run, row, measured?.nonFinite)
      row += run.count
    }
  }
  const pixels = (standard?.sort === 'picture' ? [...framesIn(runs, standard, budget.share)] : [])
    .filter(({ frame }) => frame.channels <= MOST_SAMPLED_CHANNELS)
    .map(({ frame, row }) => samplePixels(frame, row, budget.count))
  const tensors = runs.flatMap(([run]) => (run.kind === 'tensors' ? [run] : []))
  const shown = overview?.meanPicture && Array.from(framesIn(runs, standard!, overview.share), ({ frame }) => frame)
  return {
    tally,
    examined: figures && { figures, rows: examination!.tally, pixels },
    outlines: [],
    histograms: overview ? sampleHistograms(tensors, overview.histograms) : [],
    meanPicture: shown ? meanPictureOf(shown, overview.meanPicture!) : null,
  }
}

export interface Folded {
  task: ColumnTask
  runs: Runs
  partial: ColumnPartial
}

/** How each row's mask lies on the picture of the same row. */
export function foldOutlines(mask: Folded, picture: Folded): Float32Array {
  const { std, count } = picture.partial.examined!.figures
  const outlines = new Float32Array(count * OUTLINE_LENGTH)
  const pictures = new Map(
    Array.from(framesIn(picture.runs, picture.task.standard!, 1), ({ entry, frame }) => [entry, frame]),
  )
  for (const { entry, frame } of framesIn(mask.runs, mask.task.standard!, 1)) {
    const under = pictures.get(entry)
    if (under) measureOutline(under, frame, std[entry], outlines.subarray(entry * OUTLINE_LENGTH))
  }
  return outlines
}
