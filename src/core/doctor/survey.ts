import { permuted } from '../permutation.ts'
import type { Tensor } from '../tensor.ts'
import { hasSameSizes } from './declared.ts'
import { describeScaling } from './normalised.ts'
import { isFlat, type Reading, readRows, signalOf } from './reading.ts'
import { isConstant } from './values.ts'

const MOST_SHAPES = 12
const MOST_FLAT_LENGTHS = 4

export interface SampledRow {
  row: number
  tensor: Tensor
}

/** What a sample shows of a column: the standard that each row is then held to. */
export interface Survey {
  /** Of the commonest shape among the rows that are laid out as most are. */
  reading: Reading
  /** One of those rows. */
  row: number
  /** Whether nearly all of the sample has that very shape. */
  isUniform: boolean
  /** The picture's dimension `i` has the size of declared dimension `order[i]`; null if the sizes are other ones. */
  order: number[] | null
  scaling: string | null
}

/** The items with each key, the largest group first. */
function groupsBy<T>(items: readonly T[], keyOf: (item: T) => string, weigh: (item: T) => number = () => 1): T[][] {
  const groups = new Map<string, T[]>()
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item])
  const weight = (group: T[]): number => group.reduce((sum, item) => sum + weigh(item), 0)
  return [...groups.values()].sort((a, b) => weight(b) - weight(a))
}

function orderOf({ declared, picture }: Reading): number[] | null {
  if (picture?.shape.length !== declared.shape.length || !hasSameSizes(declared.shape, picture.shape)) return null
  const order: number[] = []
  for (const size of picture.shape)
    order.push(declared.shape.findIndex((own, dim) => own === size && !order.includes(dim)))
  return order
}

/** The picture's shape in a row of another size, where shapes vary. */
export function expectedShape({ order }: Survey, shape: readonly number[]): number[] | null {
  return order && permuted(shape, order)
}

/** Null for an empty sample. */
export function surveyRows(sample: readonly SampledRow[]): Survey | null {
  const [sameRank] = groupsBy(sample, ({ tensor }) => String(tensor.shape.length))
  if (!sameRank) return null
  const shapes = groupsBy(sameRank, ({ tensor }) => `${tensor.dtype} ${tensor.shape.join()}`)
  const isUniform = shapes[0].length >= 0.75 * sameRank.length
  const limit = isUniform ? 1 : isFlat(shapes[0][0].tensor.shape) ? MOST_FLAT_LENGTHS : MOST_SHAPES
  const read = shapes.slice(0, limit).map((rows) => {
    const reading = readRows(rows.map(({ tensor }) => tensor))
    return { rows, reading, order: orderOf(reading) }
  })

  // Rows vote. One whose height equals its width cannot show the two swapped, and stands aside if others can.
  const shown = read.filter(({ reading }) => reading.picture)
  const oblong = shown.filter(({ reading: { declared } }) => new Set(declared.shape).size === declared.shape.length)
  const [majority] = groupsBy(
    oblong.length >= 3 ? oblong : shown,
    ({ reading, order }) => `${reading.relation} ${reading.picture?.dimNames.join()} ${order?.join()}`,
    ({ rows }) => rows.length,
  )
  const isWon = majority && (majority[0].reading.relation === 'agrees' || 2 * shown.length >= read.length)
  const winner = isWon ? majority[0] : (read.find(({ reading }) => !reading.picture) ?? read[0])
  const commonest = shown.find(({ reading }) => isWon && sameVerdict(reading, winner.reading)) ?? winner
  const { rows, reading } = commonest

  const { picture, element, declared } = reading
  const signals = rows.map(({ tensor }) => signalOf(tensor, element))
  const scaling = picture && describeScaling(signals, picture, (element ?? declared).dtype)
  const example = rows.find(({ tensor }) => !isConstant({ ...tensor, kind: 'tensors', count: 1 }, 0)) ?? rows[0]
  return { reading, row: example.row, isUniform, order: winner.order, scaling }
}

function sameVerdict(a: Reading, b: Reading): boolean {
  return a.relation === b.relation && a.picture?.dimNames.join() === b.picture?.dimNames.join()
}
