import { plural } from '../../text/format.ts'
import type { Finding } from '../finding.ts'
import { rowsThat } from '../row-findings.ts'
import { finding, groupBy, type Scanned, shown, sum } from './scanned.ts'

/** With fewer distinct rows than this share, they are categories, as one-hot labels and attention masks are. */
const LEAST_DISTINCT = 0.25

interface Repeat {
  row: number
  source: Scanned
  sourceRow: number
}

/** For each column, its rows that repeat an earlier one of it or of a column before it. Constant rows are passed over. */
function repeatsIn(columns: Scanned[]): Repeat[][] {
  // An open table of entries, since a Map would take ten times the memory that the figures do.
  const size = 2 ** Math.ceil(Math.log2(2 + 1.5 * sum(columns.map(({ figures }) => figures.count))))
  const owners = new Int32Array(size).fill(-1)
  const entries = new Uint32Array(size)
  return columns.map(({ figures: { count, hash, std, row } }, owner) => {
    const repeats: Repeat[] = []
    for (let entry = 0; entry < count; entry++) {
      if (!(std[entry] > 0)) continue
      const holdsIt = (slot: number): boolean => {
        const known = columns[owners[slot]].figures.hash
        return known[2 * entries[slot]] === hash[2 * entry] && known[2 * entries[slot] + 1] === hash[2 * entry + 1]
      }
      let slot = hash[2 * entry + 1] % size
      while (owners[slot] >= 0 && !holdsIt(slot)) slot = (slot + 1) % size
      if (owners[slot] >= 0) {
        const source = columns[owners[slot]]
        repeats.push({ row: row[entry], source, sourceRow: source.figures.row[entries[slot]] })
      } else {
        owners[slot] = owner
        entries[slot] = entry
      }
    }
    return repeats
  })
}

/** For one column in several splits, the training split first. */
export function duplicateRows(columns: Scanned[]): (Finding | null)[] {
  const repeats = repeatsIn(columns)
  const rows = sum(columns.map(({ figures }) => figures.count))
  const distinct = rows - sum(repeats.map(({ length }) => length))
  if (columns[0].standard.sort === 'other' && distinct < LEAST_DISTINCT * rows) return columns.map(() => null)
  return columns.map((column, index) => {
    const own = repeats[index]
    if (own.length === 0) return null
    const leaked = own.filter(({ source }) => source !== column)
    const { row, source, sourceRow } = leaked[0] ?? own[0]
    const original = `row ${sourceRow}${source === column ? '' : ` of ${source.dataset}`}`
    const leaks = groupBy(leaked, (repeat) => repeat.source.dataset).map(
      (group) =>
        ` ${plural(group.length, 'row')} ${group.length === 1 ? 'is' : 'are'} also in ${group[0].source.dataset}.`,
    )
    const listed = own.map((repeat) => repeat.row)
    return finding({
      kind: 'duplicate-rows',
      title: leaked.length > 0 ? 'Rows that are also in another split' : 'Duplicate rows',
      message:
        own.length === 1
          ? `Row ${row} repeats ${original}, bit for bit.`
          : `${rowsThat(listed, 'repeats', 'repeat')} earlier rows, bit for bit: row ${row} is ${original}.${leaks.join('')}`,
      rows: listed,
      evidence: [
        { caption: `Row ${row}`, ...shown(column, row) },
        { caption: `R${original.slice(1)}`, ...shown(source, sourceRow) },
      ],
    })
  })
}
