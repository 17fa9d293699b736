import { inLogicalOrder } from '../../core/diff/fix.ts'
import type { Pair } from '../../core/diff/probes.ts'
import { scatter } from '../../core/doctor/probe.ts'
import type { Run, TensorRun } from '../../core/tensor/tensor.ts'
import { picked, piecesOf, rowOf } from '../../dataset/batches.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { columnIn, scalesOf } from '../../dataset/rows.ts'
import { rowList, type RowSelection } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import { partnerOf } from './pairing.ts'
import type { Sides } from './pass.ts'
import type { Side } from './task.ts'

/**
 * The search holds these rows, and puts each guess to them. Small rows say less, so more of them are taken: as
 * neighbours, since each place costs a page of the file.
 */
const SAMPLE = { mostRows: 96, fewestRows: 3, places: 8, bytes: 8 * 2 ** 20 }

/** Each selected row by itself, with its number. It lies in memory that holds its neighbours too. */
export async function* eachRow(
  dataset: Dataset,
  column: string,
  rows: RowSelection,
  { signal }: Context,
): AsyncGenerator<[run: Run, row: number]> {
  for await (const piece of piecesOf(dataset, rows, scalesOf([column]), { signal })) {
    const file = await dataset.shards[piece.shard].open({ signal })
    const runs = await columnIn(file, column, piece.file.location.name).read(piece.start, piece.end, { signal })
    for (const [run, first] of picked(runs, piece.picks))
      for (let index = 0; index < run.count; index++) yield [rowOf(run, index), piece.firstRow + first + index]
  }
}

async function readRows(
  dataset: Dataset,
  column: string,
  rows: number[],
  context: Context,
): Promise<Map<number, TensorRun>> {
  const read = new Map<number, TensorRun>()
  for await (const [run, row] of eachRow(dataset, column, rowList(rows.toSorted((a, b) => a - b)), context)) {
    if (run.kind !== 'tensors') continue
    const isAlone = 2 * run.bytes.length > run.bytes.buffer.byteLength
    read.set(
      row,
      isAlone ? run : { ...run, bytes: new Uint8Array(run.bytes), valid: run.valid && new Uint8Array(run.valid) },
    )
  }
  return read
}

async function rowBytes(dataset: Dataset, column: string, { signal }: Context): Promise<number> {
  const shard = dataset.shards.find(({ rows }) => rows > 0)!
  const [weigh] = scalesOf([column])(await shard.open({ signal }), shard)
  return (await weigh(0, { signal })).bytesPerRow
}

/** Pairs from all over these rows of A, which together stand for them all. Rows without values are left out. */
export async function samplePairs(
  { a, b, pairing }: Sides,
  names: Record<Side, string>,
  among: RowSelection,
  context: Context,
): Promise<Pair[]> {
  if (among.count === 0) return []
  const bytes = (await rowBytes(a, names.a, context)) + (await rowBytes(b, names.b, context))
  const wanted = Math.max(SAMPLE.fewestRows, Math.floor(SAMPLE.bytes / bytes))
  const count = Math.min(among.count, SAMPLE.mostRows, wanted)
  const places = Math.min(count, SAMPLE.places)
  const shareOf = (total: number, place: number): number => Math.floor((place * total) / places)
  const rows = Array.from({ length: places }, (_, place) => {
    const first = shareOf(among.count, place)
    const room = shareOf(among.count, place + 1) - first
    const length = Math.min(room, shareOf(count, place + 1) - shareOf(count, place))
    // Not evenly spaced, or rows that take turns could all be of one kind.
    const start = first + scatter(place, room - length + 1)
    return Array.from({ length }, (__, at) => among.at(start + at))
  }).flat()
  const ours = await readRows(a, names.a, rows, context)
  const theirs = await readRows(
    b,
    names.b,
    rows.map((row) => partnerOf(pairing, row)),
    context,
  )
  return [...ours].flatMap(([row, run]) => {
    const partner = theirs.get(partnerOf(pairing, row))
    return partner ? [{ a: run, b: inLogicalOrder(partner) as TensorRun, weight: among.count / rows.length }] : []
  })
}
