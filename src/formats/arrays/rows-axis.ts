import { UserError } from '../../core/errors.ts'
import { LIMITS } from '../../core/limits.ts'
import type { OpenOptions } from '../containers.ts'
import { storedBytes } from './header.ts'
import type { StoredArray } from './rows.ts'

const LEAST_SIDE = 8
/** So many pictures are a data set, even beside arrays of other lengths such as a test split. */
const MANY_PICTURES = 100

function isBatchOfPictures([count, ...row]: number[]): boolean {
  const areSides = (sizes: number[]): boolean => sizes.every((size) => size >= LEAST_SIDE)
  const isChannels = (size: number): boolean => size === 1 || size === 3 || size === 4
  // Without channels, only squares tell a batch from a picture with many bands, or with its channels first.
  if (row.length === 2) return count > 4 && areSides(row) && row[0] === row[1] && count !== row[0]
  if (row.length !== 3 || count < 2) return false
  return (isChannels(row[2]) && areSides(row.slice(0, 2))) || (isChannels(row[0]) && areSides(row.slice(1)))
}

function largest(arrays: StoredArray[]): StoredArray | undefined {
  return arrays.reduce<StoredArray | undefined>(
    (best, array) => (best && storedBytes(best) >= storedBytes(array) ? best : array),
    undefined,
  )
}

/** The array whose first dimension can be the rows, and whether it is to be. */
export function chooseRows(
  arrays: StoredArray[],
  { rowsAxis, rowsOf }: OpenOptions,
): { leader?: StoredArray; on: boolean } {
  const candidates = arrays.filter(({ element, shape }) => element.kind !== 'refused' && shape.length > 0)
  const leader =
    candidates.find(({ name }) => name === rowsOf) ??
    largest(candidates.filter(({ element }) => element.kind === 'number')) ??
    candidates[0]
  if (!leader && rowsAxis === 0) throw new UserError('No array in the file has a first dimension to make rows of')
  if (!leader || rowsAxis !== 'auto') return { leader, on: rowsAxis === 0 }
  const [rows] = leader.shape
  const dominates = rows >= MANY_PICTURES || candidates.every(({ shape }) => shape[0] === rows)
  return { leader, on: storedBytes(leader) > LIMITS.tensorBytes || (dominates && isBatchOfPictures(leader.shape)) }
}
