import { inLogicalOrder } from '../../core/diff/fix.ts'
import { hashRow } from '../../core/diff/hash.ts'
import { rowList, rowRange } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import type { Verified } from './explain.ts'
import { matchInOrder, MOST_KEYS } from './pairing.ts'
import { passOver, type Sides } from './pass.ts'
import { eachRow } from './sample.ts'

/** Of the rows that differ from the one at their place, those that B has elsewhere. Hashes propose, and a pass decides. */
export async function movedRows(sides: Sides, column: Verified, context: Context): Promise<number[]> {
  const { a, b, pairing } = sides
  const { rows, hashes } = column.tally
  const surplus = rowRange(pairing.rows.count, b.info.rows - pairing.rows.count)
  if (pairing.partners || rows.length === 0 || rows.length + surplus.count > MOST_KEYS) return []
  const [rowsOfB, hashesOfB] = [[...rows], [...hashes.b]]
  for await (const [run, row] of eachRow(b, column.b, surplus, context)) {
    rowsOfB.push(row)
    hashesOfB.push(hashRow(inLogicalOrder(run), 0))
  }
  const matches = matchInOrder(hashes.a, hashesOfB)
  const proposed = rows.filter((row, at) => matches[at] >= 0 && rowsOfB[matches[at]] !== row)
  if (proposed.length === 0) return []

  const partners = new Int32Array(a.info.rows)
  for (const [at, row] of rows.entries()) partners[row] = rowsOfB[matches[at]] ?? -1
  const work = { columns: [{ a: column.a, b: column.b, fix: column.fix }], fields: [] }
  const repaired = { ...sides, pairing: { rows: rowList(proposed), partners } }
  const refuted = new Set((await passOver(repaired, work, 'Following moved rows', context)).columns[0].rows)
  return proposed.filter((row) => !refuted.has(row))
}
