// Python source from values. Text only ever becomes a string literal, so no name or path can turn into code.

/** Python source, as opposed to text. */
export class Code {
  readonly source: string
  constructor(source: string) {
    this.source = source
  }
}

export type Value = Code | string | number | boolean | null | readonly Value[] | { readonly [key: string]: unknown }

const WIDTH = 96

export const code = (source: string): Code => new Code(source)

/** JSON's escapes are also Python's. Characters that could hide or reorder source text are escaped too. */
function quoted(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(text).replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029\ufeff]/gu, escape)
}

export function indented(source: string): string {
  return source.replace(/^(?=.)/gm, '    ')
}

function bracketed(open: string, items: string[], close: string): Code {
  const line = open + items.join(', ') + close
  if (line.length <= WIDTH && !line.includes('\n')) return code(line)
  const lines = items.every((item) => /^\d+$/.test(item))
    ? `${items.join(', ')},`.match(/\S.{0,90},/g)!
    : items.map((item) => `${item},`)
  return code(`${open}\n${indented(lines.join('\n'))}\n${close}`)
}

export function literal(value: Value): string {
  if (value instanceof Code) return value.source
  if (value === null) return 'None'
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  if (typeof value === 'number') return String(value)
  if (typeof value === 'string') return quoted(value)
  if (Array.isArray(value)) return bracketed('[', value.map(literal), ']').source
  return dict(Object.entries(value) as [string, Value][]).source
}

export function dict(entries: [Value, Value][]): Code {
  return bracketed(
    '{',
    entries.map(([key, value]) => `${literal(key)}: ${literal(value)}`),
    '}',
  )
}

export function tuple(items: readonly Value[]): Code {
  return items.length === 1 ? code(`(${literal(items[0])},)`) : bracketed('(', items.map(literal), ')')
}

export function bytes(text: string): Code {
  if (!/^[ -~]*$/.test(text)) return code(`${quoted(text)}.encode()`)
  return code(text.includes('"') && !/['\\]/.test(text) ? `b'${text}'` : `b${quoted(text)}`)
}

/** A long text, with a line of source for each of its own. */
export function multiline(text: string): Code {
  return code(`(\n${indented((text.match(/[^\n]*\n|[^\n]+/g) ?? ['']).map(quoted).join('\n'))}\n)`)
}

type Keywords = Record<string, Value | undefined>

/** Keywords that are undefined are left to their defaults. */
export function call(name: string, keywords: Keywords, ...positional: Value[]): Code {
  const given = Object.entries(keywords).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${literal(value)}`,
  )
  return bracketed(`${name}(`, [...positional.map(literal), ...given], ')')
}

/** The function with these keywords filled in. */
export function bound(name: string, keywords: Keywords = {}): Code {
  return Object.values(keywords).some((value) => value !== undefined)
    ? call('partial', keywords, code(name))
    : code(name)
}
