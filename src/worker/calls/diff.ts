import { UserError } from '../../core/errors.ts'
import type { Range } from '../../core/render/look.ts'
import { type Layout, layoutOf } from '../../core/tensor/tensor.ts'
import type { Member } from '../../dataset/collection.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { openMember } from '../../dataset/open.ts'
import type { Context } from '../../formats/context.ts'
import type { Compared, DiffOptions } from '../../jobs/diff/diff.ts'
import { viewName } from '../../jobs/diff/view-name.ts'
import type { PairView, Part } from '../../jobs/diff/views.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import type { DatasetView } from '../../jobs/rules/view.ts'
import { cachedTensor, datasetOf, host, keepDataset, type OfDataset } from '../datasets.ts'
import { withPool } from '../pool.ts'
import { textsAt } from './viewer.ts'

export type OtherSide = { member: Member } | { edits: ColumnEdit[] }

/** An array file gets rows of its first dimension where that brings it nearer to A. */
async function openLike(a: Dataset, member: Member, context: Context): Promise<Dataset> {
  const plain = await openMember(member, { raw: a.options.raw }, host, context)
  const { rows, rowsAxis } = a.info
  if (plain.info.rowsAxis !== 'available' || rowsAxis === 'available' || plain.info.rows === rows) return plain
  await plain.close()
  return openMember(member, { rowsAxis: 0 }, host, context)
}

async function openOther(a: Dataset, other: OtherSide, context: Context): Promise<DatasetView> {
  if ('member' in other) return { ...(await openLike(a, other.member, context)), rules: [] }
  const { withRecipes } = await import('../../jobs/rules/view.ts')
  return { ...(await withRecipes(a, other.edits, context)), close: async () => {} }
}

/**
 * Compares the data set as it is stored with another. Until it is closed, `comparison` is then the id of a data set whose
 * columns are each a `PairView` as JSON, so that the viewer's calls can draw them.
 */
export async function compare(
  request: OfDataset & { comparison: number; other: OtherSide; options: DiffOptions },
  context: Context,
): Promise<Compared> {
  const [{ diffDatasets }, { pairReader }] = await Promise.all([
    import('../../jobs/diff/diff.ts'),
    import('../../jobs/diff/views.ts'),
  ])
  const a = { ...datasetOf(request), rules: [] }
  const b = await openOther(a, request.other, context)
  try {
    const compared = await withPool((executor) => diffDatasets({ a, b }, request.options, executor, context))
    context.signal?.throwIfAborted()
    const read = pairReader({ a, b }, compared)
    keepDataset(request.comparison, b, ({ column, row }, inner) => read(JSON.parse(column) as PairView, row, inner))
    return compared
  } catch (error) {
    await b.close()
    throw error
  }
}

/** A part of one pair of rows with its finite extremes, or why it cannot be shown. */
export type PartOfPair = { layout: Layout; extremes: Range } | { layout: null; why: string }

/** The `dataset` is a comparison. */
export async function describePair(
  { dataset, row, ...view }: OfDataset & Omit<PairView, 'part'> & { row: number },
  context: Context,
): Promise<Record<Part, PartOfPair>> {
  const { extremesOf } = await import('../../core/diff/pictures.ts')
  const describe = async (part: Part): Promise<PartOfPair> => {
    try {
      const tensor = (await cachedTensor({ dataset, row, column: viewName({ ...view, part }) }, context))!
      return { layout: layoutOf(tensor), extremes: extremesOf({ ...tensor, kind: 'tensors', count: 1 }) }
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      return { layout: null, why: error.message }
    }
  }
  return { a: await describe('a'), b: await describe('b'), difference: await describe('difference') }
}

/** The same elements of several views of a pair, in one answer, so that they are never of two places. */
export async function textsOfPair(
  { columns, ...request }: OfDataset & { columns: string[]; row: number; indices: number[][] },
  context: Context,
): Promise<string[][]> {
  return Promise.all(columns.map((column) => textsAt({ ...request, column, recipe: {} }, context)))
}
