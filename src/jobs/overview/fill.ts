import type { Context } from '../../formats/context.ts'
import type { Executor } from '../pool/executor.ts'
import type { ColumnPass } from '../scan/column-pass.ts'
import { passOver, type PassRequest } from '../scan/pass.ts'
import { rowsIn } from '../scan/sample.ts'
import { type Ask, type Extent, EXTENTS, isSmall } from './ask.ts'
import { columnsWithin, isRemote, rangesWithin } from './extent.ts'
import type { Passes } from './kept-passes.ts'

async function readColumns(
  request: PassRequest,
  extent: Extent,
  kept: Passes,
  executor: Executor | undefined,
  context: Context,
): Promise<void> {
  const { dataset, names } = request
  const { rows, bytes, name } = dataset.info
  const ranges = await rangesWithin(dataset, names, extent, context)
  const { count } = rowsIn(ranges)
  const reached = count === rows ? 'whole' : isSmall(bytes, isRemote(dataset)) ? 'sample' : extent
  const passes = new Map<string, ColumnPass>()
  let share = 0
  const onMerged = (more: number): void => {
    share += more / names.length / count
    const [total, unit] = rows > 1 ? ([count, 'rows'] as const) : ([bytes, 'bytes'] as const)
    context.onProgress?.({ label: `Checking ${name}`, done: Math.round(share * total), total, unit })
  }
  try {
    await passOver({ ...request, ranges, passes, onMerged }, executor, context)
  } finally {
    for (const [column, pass] of passes) {
      const read = pass.tally.rows
      if (read === count) kept.keep(column, pass, reached)
      // What a cancelled check has found is worth more than the sample.
      else if (extent === 'whole' && read > (kept.get(column)?.tally.rows ?? 0)) kept.keep(column, pass, 'sample')
    }
  }
}

/** Stands in for the pass over one data set: reads what is asked for and not yet known, and hands in all that is. */
export async function fillPasses(
  request: PassRequest,
  asks: Ask[],
  kept: Passes,
  executor: Executor,
  context: Context,
): Promise<void> {
  const { dataset, names, passes } = request
  const present = new Set(names)
  try {
    for (const extent of EXTENTS.toReversed()) {
      const asked = asks.filter((ask) => ask.extent === extent)
      const wanted = asked.flatMap(({ column }) => (column === undefined ? columnsWithin(dataset, extent) : [column]))
      const lacking = [...new Set(wanted)].filter((name) => present.has(name) && !kept.covers(name, extent))
      // A sample is read sooner than a worker starts.
      const workers = extent === 'whole' ? executor : undefined
      if (lacking.length > 0) await readColumns({ ...request, names: lacking }, extent, kept, workers, context)
    }
  } finally {
    for (const name of names) if (kept.get(name)) passes.set(name, kept.get(name)!)
  }
}
