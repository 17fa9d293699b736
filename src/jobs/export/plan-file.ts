import { UserError } from '../../core/errors.ts'
import { openCollection } from '../../dataset/collection.ts'
import type { Dataset, OpenOptions, Reader } from '../../dataset/dataset.ts'
import { openDataset, openMember } from '../../dataset/open.ts'
import type { Context } from '../../formats/context.ts'
import type { Location } from '../../formats/sources/source.ts'
import { targetLike } from '../../formats/writers/targets.ts'
import { resolveEdits } from '../rules/columns.ts'
import { type Conversion, onlyMemberCalled } from './conversion.ts'
import { keptRows } from './kept-rows.ts'
import { type ExportPlan, planExport } from './plan.ts'

/** The data set that goes into one file: the one of this name, or the only one. */
export async function openToJoin(
  locations: Location[],
  name: string | undefined,
  options: OpenOptions,
  host: Reader,
  context: Context,
): Promise<Dataset> {
  if (name === undefined) return openDataset(locations, options, host, context)
  const { members } = await openCollection(locations, host, context, { byName: true })
  return openMember(onlyMemberCalled(members, name), options, host, context)
}

/** One data set as one file. */
export async function planFile(dataset: Dataset, conversion: Conversion, context: Context): Promise<ExportPlan> {
  const { info } = dataset
  const { drop, codec, target = targetLike(info.format), rows = [], leaveOut = [] } = conversion
  if ([...rows, ...leaveOut].some((choice) => choice.dataset !== undefined))
    throw new UserError('One file holds one data set, so give its rows without a name')
  const own = [{ name: info.name, config: null, split: null, dataset }]
  const [kept] = await keptRows(own, own, conversion, context)
  const edits = resolveEdits(info, conversion.edits)
  return planExport(dataset, { edits, drop, codec, target }, context, kept)
}
