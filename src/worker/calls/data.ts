import type { Layout } from '../../core/tensor.ts'
import type { Context } from '../../formats/context.ts'
import { openWebSource } from '../../formats/sources/open.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { DatasetInfo, OpenOptions } from '../../jobs/dataset.ts'
import { openDataset } from '../../jobs/open.ts'
import { cachedTensor, type Cell, replaceDataset } from '../session.ts'

export async function open(
  request: { locations: Location[]; options: OpenOptions },
  context: Context,
): Promise<DatasetInfo> {
  const dataset = await openDataset(request.locations, request.options, { openSource: openWebSource }, context)
  context.signal?.throwIfAborted()
  await replaceDataset(dataset)
  return dataset.info
}

/** Null for a null row. */
export async function layout(cell: Cell, context: Context): Promise<Layout | null> {
  const tensor = await cachedTensor(cell, context)
  return (
    tensor && { dtype: tensor.dtype, shape: tensor.shape, dimNames: tensor.dimNames, permutation: tensor.permutation }
  )
}
