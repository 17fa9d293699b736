import { UserError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import type { DimRef, Parts, Recipe, Selection, Slice, Take } from './recipe.ts'

export const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`

/** Full-width digits, typographic minus signs and curly quotes come with text pasted from documents and chats. */
export function plain(text: string): string {
  const fix = (part: string): string =>
    part.normalize('NFKC').replace(/[−–]/g, '-').replace(/[“”]/g, '"').replace(/[‘’]/g, "'")
  return text.replace(new RegExp(`(${QUOTED})|[^"']+`, 'g'), (part, quoted) => (quoted ? part : fix(part))).trim()
}

/** The items of a list as Python prints or people type it: `torch.Size([3, 224])`, `(3,)`, `3x224`, `3 224`. */
function items(text: string): string[] {
  let list = plain(text).replace(/^(?:[\w.]*(?:shape|strides?|size)(?:\(\))?)\s*[=:]\s*(?=[([])/i, '')
  for (let inner; (inner = /^[\w.]*\((.*)\)$|^\[(.*)\]$|^\{(.*)\}$/s.exec(list));) {
    list = (inner[1] ?? inner[2] ?? inner[3]).trim()
  }
  const separated = list.replace(new RegExp(String.raw`${QUOTED}|[^"']+`, 'g'), (part) =>
    /^["']/.test(part)
      ? part
      : part.replace(/\s*[=:]\s*/g, '=').replace(/(?<=\d)\s*[xX]\s*(?=-?\d)|(?<=\d)\s+x\s+(?=\p{L}+=)|[×*;]/gu, ','),
  )
  if (/(^|,)\s*,/.test(separated.replace(new RegExp(QUOTED, 'g'), 'q')))
    throw new UserError(`"${text}" has an empty item`)
  return separated.match(new RegExp(String.raw`(?:${QUOTED}|[^\s,])+`, 'g')) ?? []
}

const INTEGER = /^[+-]?\d+(_\d+)*$/

export function parseInteger(text: string): number {
  const digits = plain(text).replace(/^([+-]?\d{1,3}(?:,\d{3})+)$/, (grouped) => grouped.replaceAll(',', ''))
  const value = Number(digits.replaceAll('_', ''))
  if (!INTEGER.test(digits)) throw new UserError(`"${text}" is not a whole number`)
  if (!Number.isSafeInteger(value)) throw new UserError(`${text} is too large`)
  return value + 0
}

export function parseIntegers(text: string): number[] {
  return items(text).map(parseInteger)
}

export function parseName(text: string): string {
  if (text.startsWith("'") && text.endsWith("'") && text.length > 1) return text.slice(1, -1)
  if (!/["'()[\]{}]/.test(text) && !/^[+-]?\.?\d/.test(text)) return text
  try {
    const name: unknown = JSON.parse(text)
    if (typeof name === 'string') return name
  } catch {
    // Reported below.
  }
  throw new UserError(`${text} is neither a whole number nor a dimension's name`)
}

export function parseDim(text: string): DimRef {
  const dim = plain(text)
  if (dim === '') throw new UserError('A dimension needs a name or an index')
  return INTEGER.test(dim) ? parseInteger(dim) : parseName(dim)
}

/** "CHW" and "chw" are three dimensions, but "time" is one. */
function isRunOfLetters(text: string): boolean {
  return /^([A-Z]{2,8}|[bcdfhlnstwxyz]{2,8})$/.test(text) && new Set(text).size === text.length
}

/** `CHW`, `C,H,W` or `2,0,1`. */
export function parseOrder(text: string): DimRef[] {
  const dims = items(text)
  const letters = dims.length === 1 && !text.includes(',') && isRunOfLetters(dims[0])
  return letters ? dims[0].toUpperCase().split('') : dims.map(parseDim)
}

/** `H=224,W=224,C=3`, `H=W,W=H,C=C`, sizes alone or names alone. */
export function parseShape(text: string): NonNullable<Recipe['as']> {
  const dims = items(text)
  if (plain(text) === '') throw new UserError('The shape is empty; write sizes such as 224,224,3, or () for a scalar')
  if (dims.length > LIMITS.rank)
    throw new UserError(`A shape has at most ${LIMITS.rank} dimensions, not ${dims.length}`)
  if (dims.every((dim) => INTEGER.test(dim))) return { sizes: dims.map(parseInteger) }
  const pairs = dims.map((dim) => new RegExp(`^(${QUOTED}|[^="']+)=(.*)$`).exec(dim))
  if (pairs.every((pair) => pair !== null)) {
    const [names, values] = [pairs.map((pair) => parseName(pair[1])), pairs.map((pair) => pair[2])]
    const areNames = values.every((value) => /^[\p{L}_"']/u.test(value))
    return areNames ? { names, from: values.map(parseName) } : { names, sizes: values.map(parseInteger) }
  }
  const names = pairs.some(Boolean) ? [] : parseOrder(text)
  if (names.length > 0 && names.every((name) => typeof name === 'string')) return { names }
  throw new UserError(`"${text}" mixes names and sizes; write H=224,W=224,C=3, or 224,224,3, or HWC`)
}

/** `2,1,0` or the Python slice `2:30:2`. */
export function parseSelection(text: string): { indices: number[] } | { slice: Slice } {
  const selection = plain(text).replace(/^\[(.*)\]$/, '$1')
  if (!selection.includes(':')) {
    const indices = parseIntegers(selection)
    if (indices.length === 0) throw new UserError('Give indices such as 2,1,0 or a slice such as 2:30:2')
    return { indices }
  }
  return { slice: parseSlice(selection) }
}

function parseSlice(text: string): Slice {
  const parts = text.split(':').map((part) => (/^\s*(None)?\s*$/.test(part) ? null : parseInteger(part)))
  if (parts.length > 3) throw new UserError(`"${text}" is not a slice; write start:stop:step`)
  return [parts[0], parts[1], parts[2] ?? null]
}

/** `7,33,90:151`. A comma always separates, so `1,000` is not a thousand. */
export function parseParts(text: string): Parts {
  const grouped = /\d,0\d\d(?!\d)/.test(text)
  if (grouped) throw new UserError(`A comma separates items, so write the numbers of "${text}" without grouping`)
  const list = plain(text).replace(/^\[(.*)\]$/s, '$1')
  const [dashed, first, last] = /(\d+)-(\d+)/.exec(list) ?? []
  if (dashed)
    throw new UserError(`Write ${dashed} as ${first}:${Number(last) + 1}: a range stops before its end, as in Python`)
  const parts = list.includes(':')
    ? list
        .replace(/,\s*$/, '')
        .split(',')
        .map((part) => (part.includes(':') ? parseSlice(part) : parseInteger(part)))
    : parseIntegers(list)
  if (parts.length === 0) throw new UserError('Give indices such as 2,1,0 or a slice such as 2:30:2')
  return parts
}

/** As `parseSelection`, but indices and slices may be mixed. */
export function parseMixedSelection(text: string): Selection {
  return text.includes(':') && text.includes(',') ? { parts: parseParts(text) } : parseSelection(text)
}

/** `C=2,1,0`, `H=2:30:2` or `C=0:8,12`. */
export function parseTake(text: string): Take {
  const pair = new RegExp(`^(${QUOTED}|[^="']+)\\s*=(.*)$`, 's').exec(plain(text))
  if (!pair) throw new UserError(`"${text}" names no dimension; write it as C=2,1,0 or H=2:30:2`)
  return { dim: parseDim(pair[1]), ...parseMixedSelection(pair[2]) }
}
