import { isSame } from '../../core/diff/result.ts'
import { UserError } from '../../core/errors.ts'
import { apart, type Member, openCollection } from '../../dataset/collection.ts'
import type { Dataset, OpenOptions } from '../../dataset/dataset.ts'
import { openMember } from '../../dataset/open.ts'
import type { Context } from '../../formats/context.ts'
import { diffAlone, diffDatasets, type DiffOptions } from '../../jobs/diff/diff.ts'
import { pairMembers } from '../../jobs/diff/members.ts'
import type { Side } from '../../jobs/diff/task.ts'
import type { Host } from '../../jobs/pool/executor.ts'
import { diffJson, diffText, type NamedDiff } from '../diff-output.ts'
import { listLocations } from '../locations.ts'
import { openOptionsOf } from '../options.ts'
import { withHost } from '../pool.ts'
import { printWarnings, withContext } from '../run.ts'
import { print, printJson } from '../terminal.ts'

interface Flags extends OpenOptions, Omit<DiffOptions, 'columns'> {
  column?: string[]
  json?: boolean
}

async function diffMembers(
  members: Record<Side, Member | null>,
  flags: Flags,
  host: Host,
  context: Context,
): Promise<NamedDiff> {
  const names = { a: members.a?.name ?? null, b: members.b?.name ?? null }
  const opened: Dataset[] = []
  const open = (at: number, rowsAxis: Flags['rowsAxis']): Promise<Dataset> => {
    const column = flags.column?.[0].split('=').at(-at)
    return openMember((at === 0 ? members.a : members.b)!, openOptionsOf({ ...flags, column, rowsAxis }), host, context)
  }
  try {
    for (const [at, member] of [members.a, members.b].entries()) if (member) opened.push(await open(at, flags.rowsAxis))
    // A stack against a folder with a file for each of its rows: the flag is meant for the stack.
    const single = opened.findIndex(
      ({ info }, at) =>
        info.rowsAxis === 'on' &&
        info.files > 1 &&
        info.files !== info.rows &&
        info.files === opened[1 - at]?.info.rows,
    )
    if (single >= 0) await opened.splice(single, 1, await open(single, undefined))[0].close()
    for (const { info } of opened) printWarnings(info)
    if (opened.length === 1) return { ...diffAlone(opened[0], members.a ? 'a' : 'b'), names }
    const [a, b] = opened.map((dataset) => ({ ...dataset, rules: [] }))
    return { ...(await diffDatasets({ a, b }, { ...flags, columns: flags.column }, host.executor, context)), names }
  } finally {
    for (const dataset of opened) await dataset.close()
  }
}

export async function diff(a: string, b: string, flags: Flags): Promise<void> {
  const diffs = await withContext((context) =>
    withHost(async (host) => {
      const membersOf = async (target: string): Promise<Member[]> =>
        (await openCollection(await listLocations(target), host, context)).members.flatMap(apart)
      const all: NamedDiff[] = []
      for (const members of pairMembers(await membersOf(a), await membersOf(b)))
        all.push(await diffMembers(members, flags, host, context))
      return all
    }),
  )
  const unknown = flags.column?.find((name) => !diffs.some(({ found }) => found.includes(name)))
  if (unknown !== undefined) {
    const pair = unknown.includes('=') ? '. In NAME=NAME_IN_B, A must have the first and B the second' : ''
    throw new UserError(`Neither side has a column "${unknown}"${pair}`)
  }
  if (flags.json) printJson(diffJson(diffs))
  else
    print(
      diffText(
        diffs.length === 1 && diffs[0].names.a === diffs[0].names.b ? [{ ...diffs[0], names: { a, b } }] : diffs,
      ),
    )
  if (!diffs.every(isSame)) process.exitCode = 1
}
