/** Grouped by hand: Intl takes tens of milliseconds to start. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',')
}

/** "1 row", "2,000 rows". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`
}

/** "a, b and c", or the first `most` and how many more. */
export function formatList(items: readonly (string | number)[], most: number): string {
  const listed = items.slice(0, most)
  const last = items.length > most ? `${formatCount(items.length - most)} more` : (listed.pop() ?? '')
  return listed.length > 0 ? `${listed.join(', ')} and ${last}` : String(last)
}

const LISTED_NAMES = 6

/** `"a", "b" and "c"`. */
export function formatNames(names: string[]): string {
  const quoted = names.map((name) => `"${name}"`)
  return formatList(quoted, LISTED_NAMES)
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB', 'PB']
  let unit = 0
  for (; bytes >= 999.5 && unit < units.length - 1; unit++) bytes /= 1000
  return `${Number(bytes.toPrecision(3))} ${units[unit]}`
}

/** "224 × 224 × 3", or "H=224 × W=224 × C=3" with names. A size that varies is "?". */
export function formatShape(shape: readonly (number | null)[], names?: readonly string[] | null): string {
  if (shape.length === 0) return 'scalar'
  return shape.map((size, dim) => `${names?.[dim] ? `${names[dim]}=` : ''}${size ?? '?'}`).join(' × ')
}

/** As Python prints a tuple: "(224, 3)", "(224,)". */
export function formatTuple(items: readonly (number | string)[]): string {
  return `(${items.join(', ')}${items.length === 1 ? ',' : ''})`
}
