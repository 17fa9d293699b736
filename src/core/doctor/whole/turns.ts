import { SIZES, TURNS } from './outline.ts'
import { best, quantile, sum } from './scanned.ts'

export interface MaskRow {
  row: number
  /** For each turn; NaN where it would not fit the picture, or the mask has no outline. */
  fits: Float32Array
  points: number
  size: number
}

export interface TurnVerdict {
  /** Whether these masks follow the pictures' edges at all, under some turn. */
  followsEdges: boolean
  /** By how much the usual mask then fits better than by chance. */
  lead: number
  /** In row order. `turn` is an index of `TURNS`. */
  turned: { row: number; turn: number; lead: number }[]
  isEveryRow: boolean
}

/** The fit of an outline that lies anywhere, as measured on photos. Leads are counted in this deviation. */
const CHANCE = { fit: 0.47, deviation: 0.032, points: 48 }
const FEWEST_POINTS = 12
const LEAST_MEAN_LEAD = 1.2
/** The least lead over the usual turn for a row to prove another alone, to join rows that have, and to go on a run of them. */
const MARGIN = { alone: 4, withOthers: 1.9, inRun: 0.5 }
/** A row goes on a run if at least half of the rows this near are turned. */
const RUN_REACH = 2
/** How many sound rows of a column may be expected to pass each of those two tests. */
const FALSE_ROWS = { alone: 0.001, withOthers: 0.1 }
/** In standard errors: the lead of one turn over the stored masks, for the whole column to count as turned. */
const COLUMN_PROOF = 3.5
const AS_STORED = 0
const TRANSPOSED = TURNS.findIndex(({ transposes }) => transposes)
const EVERY_TURN = TURNS.map((_, turn) => turn)

function leadOf({ fits, points }: MaskRow, turn: number): number {
  if (points < FEWEST_POINTS || Number.isNaN(fits[turn])) return 0
  return ((fits[turn] - CHANCE.fit) / CHANCE.deviation) * Math.min(1, Math.sqrt(points / CHANCE.points))
}

/** About the number of deviations that a normal value exceeds with this chance. */
function deviationsFor(chance: number): number {
  const log = -2 * Math.log(Math.min(0.01, chance))
  return Math.sqrt(log - Math.log(2 * Math.PI * log))
}

/** The turn that most masks need: as stored, unless another is better beyond doubt. */
function usualTurn(rows: MaskRow[], measured: MaskRow[]): number {
  const areTransposed = 2 * rows.filter(({ size }) => size === SIZES.transposed).length > rows.length
  const plainest = areTransposed ? TRANSPOSED : AS_STORED
  const leads = EVERY_TURN.map((own) => sum(measured.map((row) => leadOf(row, own))) / measured.length)
  const turn = best(EVERY_TURN, (own) => leads[own])
  // A map of edges has its outlines beside them, and so fits worse as stored than under any turn.
  if (!(leads[turn] - quantile(leads, 0.4) > LEAST_MEAN_LEAD)) return plainest
  const margins = measured.map((row) => leadOf(row, turn) - leadOf(row, plainest))
  const mean = sum(margins) / margins.length
  const deviation = Math.sqrt(sum(margins.map((margin) => (margin - mean) ** 2)) / margins.length)
  const error = Math.max(Math.SQRT2, deviation) / Math.sqrt(margins.length)
  return mean > Math.max(LEAST_MEAN_LEAD, COLUMN_PROOF * error) ? turn : plainest
}

/**
 * The rows that need `turn` in place of the usual one. The bar rises with the number of rows, and with how near the
 * sound ones come to it, as they do where masks are symmetric or only loosely drawn.
 */
function rowsNeeding(turn: number, usual: number, measured: MaskRow[]): MaskRow[] {
  const marginOf = (row: MaskRow): number => leadOf(row, turn) - leadOf(row, usual)
  const sound = measured.map(marginOf).filter((margin) => margin < MARGIN.withOthers)
  const [low, middle, high] = [0.16, 0.5, 0.84].map((share) => quantile(sound, share) || 0)
  const passing = (test: keyof typeof FALSE_ROWS): MaskRow[] => {
    const reach = middle + ((high - low) / 2) * deviationsFor(FALSE_ROWS[test] / measured.length)
    const bar = Math.max(MARGIN[test], reach)
    return measured.filter((row) => marginOf(row) > bar && leadOf(row, turn) > MARGIN[test])
  }
  const isBest = (row: MaskRow): boolean => best(EVERY_TURN, (own) => leadOf(row, own)) === turn
  if (!passing('alone').some(isBest)) return []
  const turned = new Set(passing('withOthers'))
  const isInRun = (index: number): boolean =>
    measured.slice(Math.max(0, index - RUN_REACH), index + RUN_REACH + 1).filter((row) => turned.has(row)).length >=
    RUN_REACH
  return measured.filter((row, index) => turned.has(row) || (marginOf(row) > MARGIN.inRun && isInRun(index)))
}

export function judgeTurns(all: MaskRow[]): TurnVerdict {
  const measured = all.filter(({ points }) => points >= FEWEST_POINTS)
  const usual = usualTurn(all, measured)
  const lead = sum(measured.map((row) => leadOf(row, usual))) / measured.length || 0
  const followsEdges = lead > LEAST_MEAN_LEAD
  const own = new Map<MaskRow, number>()
  // The turn that more rows need comes last, and wins a row that fits two about alike.
  const others = EVERY_TURN.filter((turn) => followsEdges && turn !== usual)
    .map((turn) => ({ turn, rows: rowsNeeding(turn, usual, measured) }))
    .sort((a, b) => a.rows.length - b.rows.length)
  for (const { turn, rows } of others) {
    for (const row of rows)
      if (!own.has(row) || leadOf(row, turn) > leadOf(row, own.get(row)!) - MARGIN.withOthers) own.set(row, turn)
  }

  const rows = all.filter(({ size }) => size !== SIZES.other)
  const turnOf = (row: MaskRow): number => {
    const turn = own.get(row) ?? usual
    return row.size === SIZES.transposed && !TURNS[turn].transposes ? TRANSPOSED : turn
  }
  // An oblong mask of its picture's size is not transposed, whatever the others are.
  const mayTurn = (row: MaskRow): boolean => row.points === 0 || !Number.isNaN(row.fits[turnOf(row)])
  const isEveryRow = usual !== AS_STORED && rows.every((row) => turnOf(row) === usual && mayTurn(row))
  const turned = rows
    .map((row) => ({
      row: row.row,
      turn: turnOf(row),
      lead: leadOf(row, turnOf(row)) - leadOf(row, AS_STORED),
      isProven: row.size === SIZES.transposed || (usual === AS_STORED && own.has(row)),
    }))
    .filter(({ turn, lead, isProven }) => turn !== AS_STORED && (isEveryRow || isProven || lead > MARGIN.withOthers))
  return { followsEdges, lead, turned, isEveryRow }
}
