import { surveyRows } from '../../core/doctor/survey.ts'
import { isNamedAsMask, standardOf } from '../../core/doctor/whole/standard.ts'
import { framesOf } from '../../core/stats/frame.ts'
import { histogramCount } from '../../core/stats/histogram.ts'
import { meanPictureShape } from '../../core/stats/mean-picture.ts'
import { physicalChannelDim } from '../../core/stats/tally.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnTask, PixelBudget } from './fold.ts'
import { type Range, rowsIn, sampleRanges } from './sample.ts'

/** Each takes in the one before it. */
export type Depth = 'statistics' | 'findings' | 'overview'

/** More pictures than this no longer change the look of their mean. */
const MEAN_PICTURE_ROWS = 2048
const MOST_PARTNERS = 3
/** Pixels kept to compare colours and scales: of a column, and of each of its files. */
const PIXELS = { column: 2 ** 19, mostOfFile: 2 ** 14, fewestOfFile: 384, fewestOfRow: 16, mostOfRow: 256 }

export function pixelBudget(rowsOfFile: number, files: number): PixelBudget {
  const pixels = Math.max(PIXELS.fewestOfFile, Math.min(PIXELS.mostOfFile, PIXELS.column / files))
  const count = Math.max(PIXELS.fewestOfRow, Math.min(PIXELS.mostOfRow, Math.floor(pixels / rowsOfFile)))
  return { count, share: pixels / count / rowsOfFile }
}

async function planColumn(
  dataset: Dataset,
  name: string,
  ranges: Range[],
  depth: Depth,
  context: Context,
): Promise<ColumnTask> {
  if (depth === 'statistics') return { name, standard: null, partners: [], overview: null }
  const sample = await sampleRanges(dataset, name, ranges, context)
  const survey = surveyRows(sample)
  const standard = standardOf(name, sample, survey)
  if (depth === 'findings') return { name, standard, partners: [], overview: null }
  const usual = sample.find(({ row }) => row === survey?.row)?.tensor
  const dim = usual ? physicalChannelDim(usual) : null
  const frame =
    usual && standard.sort !== 'other' && framesOf({ ...usual, kind: 'tensors', count: 1 }, standard.reading)?.(0)
  const overview = {
    histograms: histogramCount(dim === null ? 1 : usual!.shape[dim]),
    meanPicture: frame ? meanPictureShape(frame) : null,
    share: MEAN_PICTURE_ROWS / rowsIn(ranges).count,
  }
  return { name, standard, partners: [], overview }
}

function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[a-z]+|\d+/g) ?? []
}

/** The pictures whose names share the most words with the mask's, as `left_image` does with `left_mask`. */
function partnersOf(mask: ColumnTask, tasks: ColumnTask[]): string[] {
  // A drawing in flat colours looks like a mask, so the names decide between two such columns.
  const isPicture = ({ name, standard }: ColumnTask): boolean =>
    !isNamedAsMask(name) && (standard!.sort === 'picture' || (standard!.sort === 'mask' && isNamedAsMask(mask.name)))
  const names = tasks.filter(isPicture).map(({ name }) => name)
  const shared = (name: string): number => wordsOf(name).filter((word) => wordsOf(mask.name).includes(word)).length
  const most = Math.max(...names.map(shared))
  return names.filter((name) => shared(name) === most).slice(0, MOST_PARTNERS)
}

/** Looks at a few rows of each column. Of the `others`, it adds those that a mask among them needs as its picture. */
export async function planColumns(
  dataset: Dataset,
  names: string[],
  others: string[],
  ranges: Range[],
  depth: Depth,
  context: Context,
): Promise<ColumnTask[]> {
  const tasks: ColumnTask[] = []
  for (const name of names) tasks.push(await planColumn(dataset, name, ranges, depth, context))
  const masks = tasks.filter(({ standard }) => standard?.sort === 'mask')
  if (masks.length === 0) return tasks
  for (const name of others) tasks.push(await planColumn(dataset, name, ranges, depth, context))
  for (const mask of masks) mask.partners = partnersOf(mask, tasks)
  const isPartner = ({ name }: ColumnTask): boolean => masks.some(({ partners }) => partners.includes(name))
  // A flat grey picture may be a partner itself, and then needs none.
  for (const mask of masks.filter(isPartner)) mask.partners = []
  return tasks
    .filter((task) => names.includes(task.name) || isPartner(task))
    .sort((a, b) => Number(a.partners.length > 0) - Number(b.partners.length > 0))
}
