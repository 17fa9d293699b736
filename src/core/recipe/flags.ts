import { advice, UserError } from '../errors.ts'
import { parseCast, parseDtype } from './parse-dtype.ts'
import { parseDim, parseInteger, parseIntegers, parseOrder, parseShape, parseTake } from './parse.ts'
import { numbersText, parseNumbers } from './numbers.ts'
import type { DimRef, Parts, Recipe, Selection, Take } from './recipe.ts'

/** A flag's name and value, as in a query string. A switch has no text. */
export type Entry = [name: string, text: string]

/** One key of a recipe or of a selector, as text. */
export interface Flag<Fields> {
  /** The placeholder in help; a switch has none. */
  value?: string
  help: string
  read(text: string, earlier: Fields): Fields
  /** The flag's value for each time that it appears. */
  write(fields: Fields): string[]
}

const once = <T>(value: T | undefined, format: (value: T) => string = String): string[] =>
  value === undefined ? [] : [format(value)]

/** The recipe as text, for the command line and the address bar alike, in the order in which it applies. */
export const RECIPE_FLAGS = {
  'skip-bytes': {
    value: 'n',
    help: "leave out so many bytes at the row's start, whatever the dtype",
    read: (text) => ({ skipBytes: parseInteger(text) }),
    write: ({ skipBytes }) => once(skipBytes),
  },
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
    help: 'keep these indices and slices: C=2,1,0, H=2:30:2 or C=0:8,12 (repeatable)',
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
  scale: {
    value: 'numbers',
    help: 'multiply, in float64, by one number or fraction, or one for each channel: 1/255',
    read: (text) => ({ scale: parseNumbers(text) }),
    write: ({ scale }) => once(scale, numbersText),
  },
  shift: {
    value: 'numbers',
    help: 'then add this: --shift=-0.5',
    read: (text) => ({ shift: parseNumbers(text) }),
    write: ({ shift }) => once(shift, numbersText),
  },
  round: {
    help: 'round half to even',
    read: () => ({ round: true }),
    write: ({ round }) => (round ? [''] : []),
  },
  cast: {
    value: 'dtype',
    help: "convert the values, as numpy's astype",
    read: (text) => ({ cast: parseCast(text) }),
    write: ({ cast }) => once(cast),
  },
} satisfies Record<string, Flag<Recipe>>

export function toEntries<Fields>(flags: Record<string, Flag<Fields>>, fields: Fields): Entry[] {
  return Object.entries(flags).flatMap(([name, flag]) => flag.write(fields).map((text): Entry => [name, text]))
}

/** Entries of other flags are passed over. */
export function fromEntries<Fields extends object>(
  flags: Record<string, Flag<Fields>>,
  entries: Iterable<Entry>,
): Fields {
  const fields = {} as Fields
  for (const [name, text] of entries) {
    if (!Object.hasOwn(flags, name)) continue
    const read = namingFlag(name, () => flags[name].read(text, fields))
    Object.assign(fields, read)
  }
  return fields
}

export function recipeToEntries(recipe: Recipe): Entry[] {
  return toEntries<Recipe>(RECIPE_FLAGS, recipe)
}

export function recipeFromEntries(entries: Iterable<Entry>): Recipe {
  return fromEntries<Recipe>(RECIPE_FLAGS, entries)
}

function namingFlag<T>(name: string, parse: () => T): T {
  try {
    return parse()
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${advice(`--${name}`, name)}: ${error.message}`) : error
  }
}

/** Arguments for a command, not yet quoted for a shell. */
export function entriesToFlags(entries: Entry[]): string[] {
  return entries.flatMap(([name, text]) => {
    if (isSwitch(name)) return [`--${name}`]
    return text.startsWith('-') ? [`--${name}=${text}`] : [`--${name}`, text]
  })
}

export function isSwitch(name: string): boolean {
  return Object.entries(RECIPE_FLAGS).some(([known, flag]) => known === name && !('value' in flag))
}

export function recipeToFlags(recipe: Recipe): string[] {
  return entriesToFlags(recipeToEntries(recipe))
}

export function isEmptyRecipe(recipe: Recipe): boolean {
  return recipeToEntries(recipe).length === 0
}

export function selectionText(selection: Take | Selection): string {
  if ('parts' in selection) return partsText(selection.parts)
  return partsText('indices' in selection ? selection.indices : [selection.slice])
}

export function partsText(parts: Parts): string {
  return parts.map((part) => (typeof part === 'number' ? part : part.join(':').replace(/(?<=:.*):$/, ''))).join(',')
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
