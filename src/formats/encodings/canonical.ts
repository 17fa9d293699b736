import type { Field } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import { isPermutation } from '../../core/tensor/permutation.ts'
import { plural } from '../../core/text/format.ts'
import { extensionMetadata } from '../arrow/metadata.ts'
import type { Declared, Decoder, Site } from './encoding.ts'
import { oneShape, requireDataAndShape, shapeEachRow } from './flat.ts'
import { excerpt, invalidKey, isRecord, parseJson } from './json.ts'
import { checkRank, isShape, isSize } from './shapes.ts'

// Arrow's docs/source/format/CanonicalExtensions.rst. arrow-rs writes null for an unset key, and "permutations".

export const FIXED_SHAPE_TENSOR = 'arrow.fixed_shape_tensor'
export const VARIABLE_SHAPE_TENSOR = 'arrow.variable_shape_tensor'

type Keys = Record<string, unknown>

function keysOf(field: Field): Keys {
  const keys = parseJson(extensionMetadata(field) || '{}')
  if (!isRecord(keys)) throw new UserError(`The tensor metadata is not a JSON object: ${excerpt(keys)}`)
  return { ...keys, permutation: keys.permutation ?? keys.permutations }
}

/** A list with an item for each dimension. Arrow C++ takes an empty one as unset. */
function perDimension<T>(
  keys: Keys,
  key: string,
  rank: number,
  isItem: (item: unknown) => item is T,
  noun: string,
): T[] | null {
  const items = keys[key] ?? []
  if (Array.isArray(items) && items.length === 0) return null
  if (Array.isArray(items) && items.length === rank && items.every(isItem)) return items
  throw invalidKey(key, items, `a list of ${plural(rank, noun)}, one for each dimension`)
}

function namesAndPermutation(keys: Keys, rank: number): Pick<Declared, 'dimNames' | 'permutation'> {
  checkRank(rank)
  const dimNames = perDimension(keys, 'dim_names', rank, (name) => typeof name === 'string', 'name')
  const permutation = perDimension(keys, 'permutation', rank, isSize, 'number')
  if (permutation && !isPermutation(permutation, rank)) {
    throw invalidKey('permutation', permutation, `the numbers 0 to ${rank - 1}, each once`)
  }
  return { dimNames, permutation }
}

export function fixedShapeTensor({ field }: Site): Decoder {
  const keys = keysOf(field)
  const { shape } = keys
  if (!isShape(shape)) throw invalidKey('shape', shape, 'a list of sizes')
  return oneShape(field, { encoding: FIXED_SHAPE_TENSOR, shape, ...namesAndPermutation(keys, shape.length) })
}

export function variableShapeTensor({ field }: Site): Decoder {
  const [keys, parts] = [keysOf(field), requireDataAndShape(field)]
  // Some writers relax the shapes to plain lists. Then only the metadata can give a rank.
  const lists = [keys.dim_names, keys.permutation, keys.uniform_shape].filter(Array.isArray)
  const rank = parts.rank ?? lists.find((list) => list.length > 0)?.length ?? null
  if (rank === null) return shapeEachRow(parts, { encoding: VARIABLE_SHAPE_TENSOR })
  const named = namesAndPermutation(keys, rank)
  const uniformShape = perDimension(keys, 'uniform_shape', rank, (size) => size === null || isSize(size), 'size')
  return shapeEachRow({ ...parts, rank }, { encoding: VARIABLE_SHAPE_TENSOR, ...named, uniformShape })
}
