import { UserError } from '../errors.ts'
import { parseCast, parseDtype } from './parse-dtype.ts'
import { parseDim, parseInteger, parseIntegers, parseOrder, parseShape, parseTake } from './parse.ts'
import type { DimRef, Recipe, Slice, Take } from './recipe.ts'

interface Flag {
  /** The placeholder in help; a switch has none. */
  value?: string
  help: string
  read(text: string, recipe: Recipe): Recipe
  /** The flag's value for each time that it appears. */
  write(recipe: Recipe): string[]
}

const once = <T>(value: T | undefined, format: (value: T) => string = String): string[] =>
  value === undefined ? [] : [format(value)]

/** The recipe as text, for the command line and the address bar alike, in the order in which it applies. */
export const RECIPE_FLAGS = {
  'as-dtype': {
    value: 'dtype',
    help: "read the row's bytes as a flat run of this type: float32, >u2",
    read: (text) => ({ asDtype: parseDtype(text) }),
    write: ({ asDtype }) => once(asDtype, ({ dtype, bigEndian }) => (bigEndian ? '>' : '') + dtype),
  },
  as: {
    value: 'shape',
    help: 'read the same elements with this shape: H=224,W=224,C=3, 224,-1,3 or HWC',
    read: (text) => ({ as: parseShape(text) }),
    write: ({ as }) => once(as, shapeText),
  },
  strides: {
    value: 'list',
    help: 'with --as: elements from one index to the next, for each dimension',
    read: (text) => ({ strides: parseIntegers(text) }),
    write: ({ strides }) => once(strides, listText),
  },
  offset: {
    value: 'n',
    help: 'with --as: elements before the first',
    read: (text) => ({ offset: parseInteger(text) }),
    write: ({ offset }) => once(offset),
  },
  permutation: {
    value: 'list',
    help: 'replace the permutation; the bytes stay',
    read: (text) => ({ permutation: parseIntegers(text) }),
    write: ({ permutation }) => once(permutation, listText),
  },
  take: {
    value: 'dim=selection',
    help: 'keep these indices or this slice: C=2,1,0 or H=2:30:2 (repeatable)',
    read: (text, { take = [] }) => ({ take: [...take, parseTake(text)] }),
    write: ({ take = [] }) => take.map((entry) => `${dimText(entry.dim)}=${selectionText(entry)}`),
  },
  flip: {
    value: 'dim',
    help: 'reverse a dimension (repeatable)',
    read: (text, { flip = [] }) => ({ flip: [...flip, ...(text.includes(',') ? parseOrder(text) : [parseDim(text)])] }),
    write: ({ flip = [] }) => flip.map(dimText),
  },
  to: {
    value: 'order',
    help: 'reorder, moving the bytes: CHW, C,H,W or 2,0,1',
    read: (text) => ({ to: parseOrder(text) }),
    write: ({ to }) => once(to, orderText),
  },
  'keep-logical': {
    help: "with --to: also write the permutation that restores the order, as PyTorch's channels_last",
    read: () => ({ keepLogical: true }),
    write: ({ keepLogical }) => (keepLogical ? [''] : []),
  },
  cast: {
    value: 'dtype',
    help: "convert the values, as numpy's astype",
    read: (text) => ({ cast: parseCast(text) }),
    write: ({ cast }) => once(cast),
  },
} satisfies Record<string, Flag>

export type RecipeFlag = keyof typeof RECIPE_FLAGS

const FLAGS: [string, Flag][] = Object.entries(RECIPE_FLAGS)

/** Flag names and values, as in a query string. */
export function recipeToEntries(recipe: Recipe): [string, string][] {
  return FLAGS.flatMap(([name, flag]) => flag.write(recipe).map((text): [string, string] => [name, text]))
}

/** Entries that are not recipe flags are passed over. */
export function recipeFromEntries(entries: Iterable<[string, string]>): Recipe {
  const recipe: Recipe = {}
  for (const [name, text] of entries) {
    try {
      Object.assign(recipe, FLAGS.find(([known]) => known === name)?.[1].read(text, recipe))
    } catch (error) {
      throw error instanceof UserError ? new UserError(`--${name}: ${error.message}`) : error
    }
  }
  return recipe
}

/** Arguments for `convert` or `extract`, not yet quoted for a shell. */
export function recipeToFlags(recipe: Recipe): string[] {
  return recipeToEntries(recipe).flatMap(([name, text]) => {
    if (text === '') return [`--${name}`]
    return text.startsWith('-') ? [`--${name}=${text}`] : [`--${name}`, text]
  })
}

export function isEmptyRecipe(recipe: Recipe): boolean {
  return recipeToEntries(recipe).length === 0
}

export function selectionText(take: Take | { indices: number[] } | { slice: Slice }): string {
  if ('indices' in take) return take.indices.join(',')
  return take.slice
    .map((part) => part ?? '')
    .join(':')
    .replace(/(?<=:.*):$/, '')
}

function listText(list: (string | number)[]): string {
  return list.join(',') || '()'
}

function dimText(dim: DimRef): string {
  return typeof dim === 'number' || /^[A-Za-z_]+\d*$/.test(dim) ? String(dim) : JSON.stringify(dim)
}

function orderText(order: DimRef[]): string {
  const texts = order.map(dimText)
  const letters = texts.every((text) => /^[A-Z]$/.test(text)) && new Set(texts).size === texts.length
  if (letters && texts.length > 0 && texts.length <= 8) return texts.join('')
  // The comma tells one name from a run of letters.
  return listText(texts) + (typeof order[0] === 'string' && order.length === 1 ? ',' : '')
}

function shapeText({ names, sizes, from }: NonNullable<Recipe['as']>): string {
  if (from) return listText(from.map((source, dim) => `${dimText(names![dim])}=${dimText(source)}`))
  if (!sizes) return orderText(names ?? [])
  return listText(sizes.map((size, dim) => (names ? `${dimText(names[dim])}=${size}` : size)))
}
