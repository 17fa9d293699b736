import { elementCount, type Tensor } from '../tensor/tensor.ts'
import { orderOf } from './fix.ts'
import { describeScaling, type Scaled } from './normalised.ts'
import { COLOUR_CHANNELS } from './picture.ts'
import { isFlat, type Reading, readRows, signalOf } from './reading.ts'
import { isConstant } from './values.ts'

const MOST_SHAPES = 12
const MOST_FLAT_LENGTHS = 4
/** "Nearly all" of a sample. */
const UNIFORM_SHARE = 0.75
/** Fewer rows, or shorter lists such as labels, share a length by chance. */
const ONE_LENGTH = { leastRows: 8, leastElements: 16 }
/** It takes this many shapes that are not square to leave the square ones out of a vote. */
const ENOUGH_OBLONG = 3
/** Longer vectors are signals, which may be cut to any length. */
export const LONGEST_EMBEDDING = 4096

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
  /** Whether the rows are flat lists that are evidently meant to have one length, so that any other is odd. */
  hasOneLength: boolean
  /** Whether most rows have its channels. Where grey, RGB and RGBA are mixed freely, none is the odd one. */
  hasUsualChannels: boolean
  /** The picture's dimension `i` has the size of declared dimension `order[i]`; null if the sizes are other ones. */
  order: number[] | null
  scaling: Scaled | null
}

/** The items with each key, the largest group first. */
function groupsBy<T>(items: readonly T[], keyOf: (item: T) => string, weigh: (item: T) => number = () => 1): T[][] {
  const groups = new Map<string, T[]>()
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item])
  const weight = (group: T[]): number => group.reduce((sum, item) => sum + weigh(item), 0)
  return [...groups.values()].sort((a, b) => weight(b) - weight(a))
}

/** The sizes small enough to be channels, in their places. */
function channelsKey(shape: number[]): string {
  return shape.map((size) => (size <= COLOUR_CHANNELS ? size : '')).join()
}

interface Vote {
  rows: SampledRow[]
  reading: Reading
  order: number[] | null
}

/** The commonest shape among those that the majority's verdict holds for. `votes` come commonest first. */
function elect(votes: Vote[]): Vote {
  const verdictOf = ({ reading }: Vote): string => `${reading.relation} ${reading.picture?.dimNames.join()}`
  const shown = votes.filter(({ reading }) => reading.picture)
  // A square picture cannot show its sides swapped, so it stands aside if enough others can.
  const oblong = shown.filter(({ reading: { declared } }) => new Set(declared.shape).size === declared.shape.length)
  const winner = groupsBy(
    oblong.length >= ENOUGH_OBLONG ? oblong : shown,
    (vote) => `${verdictOf(vote)} ${vote.order?.join()}`,
    ({ rows }) => rows.length,
  ).at(0)?.[0]
  if (!winner || (winner.reading.relation !== 'agrees' && 2 * shown.length < votes.length)) {
    return votes.find(({ reading }) => !reading.picture)!
  }
  return { ...shown.find((vote) => verdictOf(vote) === verdictOf(winner))!, order: winner.order }
}

/** Texts and sounds that were cut at a limit also share a length, but those below the limit each have their own. */
function sharesOneLength(sample: readonly SampledRow[], shape: number[]): boolean {
  const lengths = new Set(sample.map(({ tensor }) => elementCount(tensor.shape)))
  return lengths.size <= 2 && sample.length >= ONE_LENGTH.leastRows && elementCount(shape) >= ONE_LENGTH.leastElements
}

/** Null for an empty sample. */
export function surveyRows(sample: readonly SampledRow[]): Survey | null {
  const [sameRank] = groupsBy(sample, ({ tensor }) => String(tensor.shape.length))
  if (!sameRank) return null
  const [usual] = groupsBy(sameRank, ({ tensor }) => channelsKey(tensor.shape))
  const shapes = groupsBy(usual, ({ tensor }) => `${tensor.dtype} ${tensor.shape.join()}`)
  const isUniform = shapes[0].length >= UNIFORM_SHARE * sameRank.length
  const hasUsualChannels = 2 * usual.length > sameRank.length
  const limit = isUniform ? 1 : isFlat(shapes[0][0].tensor.shape) ? MOST_FLAT_LENGTHS : MOST_SHAPES
  const read = shapes.slice(0, limit).map((rows) => {
    const reading = readRows(rows.map(({ tensor }) => tensor))
    return { rows, reading, order: reading.picture && orderOf(reading.declared, reading.picture) }
  })

  const { rows, reading, order } = elect(read)
  const { picture, element, declared } = reading
  const signals = rows.map(({ tensor }) => signalOf(tensor, element))
  const scaling = picture && describeScaling(signals, picture, (element ?? declared).dtype)
  const example = rows.find(({ tensor }) => !isConstant({ ...tensor, kind: 'tensors', count: 1 }, 0)) ?? rows[0]
  const hasOneLength =
    isUniform && declared.shape.length === 1 && (picture !== null || sharesOneLength(sameRank, declared.shape))
  return { reading, row: example.row, isUniform, hasOneLength, hasUsualChannels, order, scaling }
}
