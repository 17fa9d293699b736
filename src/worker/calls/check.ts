import type { Shown } from '../../core/doctor/finding.ts'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import { readTensor } from '../../dataset/rows.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import type { Episode } from '../../jobs/export/episodes.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import type { DrawnExhibit, Picture } from '../../jobs/overview/exhibits.ts'
import type { Question } from '../../jobs/overview/session.ts'
import type { Step } from '../../jobs/overview/strip.ts'
import type { Summary } from '../../jobs/overview/summary.ts'
import type { Figure } from '../../jobs/table/figures.ts'
import { withPool } from '../pool.ts'
import { type OfScan, sessionOf } from '../scans.ts'

/** One column of one of the scan's data sets, after the edits of a summary. */
interface OfColumn extends OfScan {
  member: string
  column: string
  edits: ColumnEdit[]
}

export async function summarise(request: OfScan & Question, context: Context): Promise<Summary> {
  const session = await sessionOf(request)
  return withPool((executor) => session.summarise(request, executor, context))
}

export async function drawExhibits(
  request: OfScan & { edits: ColumnEdit[]; pictures: { picture: Picture; size: number }[] },
  context: Context,
): Promise<DrawnExhibit[]> {
  const [session, { drawExhibit }] = await Promise.all([sessionOf(request), import('../../jobs/overview/exhibits.ts')])
  const read = async ({ dataset, column, row }: Shown): Promise<Tensor | null> =>
    readTensor(await session.view(dataset, request.edits, context), column, row, context)
  const thumbnails: DrawnExhibit[] = []
  for (const { picture, size } of request.pictures) {
    await checkpoint(context)
    try {
      thumbnails.push(await drawExhibit(picture, size, read))
    } catch (error) {
      if (isAbort(error)) throw error
      thumbnails.push({ text: '!', error: messageOf(error), isUnread: true })
    }
  }
  return thumbnails
}

/** `rowsRead` only tells one state of the scan from the next. */
export async function figureStrip(
  request: OfColumn & { rows: number; rowsRead: number; steps: number },
): Promise<Step[]> {
  const { member, column, edits, rows, steps } = request
  const [session, { stripOf }] = await Promise.all([sessionOf(request), import('../../jobs/overview/strip.ts')])
  const figures = session.figures(member, column, edits)
  return figures ? stripOf(figures, rows, steps) : []
}

export async function episodesOf(request: OfScan & { member: string }, context: Context): Promise<Episode[]> {
  return (await sessionOf(request)).episodes(request.member, context)
}

export async function rowFigures(
  request: OfColumn & { rows: number[] },
  context: Context,
): Promise<Record<Figure, number>[]> {
  const { member, column, edits, rows } = request
  const [session, { figuresOfRows }] = await Promise.all([
    sessionOf(request),
    import('../../jobs/overview/row-figures.ts'),
  ])
  const view = await session.view(member, edits, context)
  return figuresOfRows(view, column, rows, session.figures(member, column, edits), context)
}
