// Columns that have other names in B: `NAME=NAME_IN_B`, or `model.*=*` for all that differ in the same way.

type Names = Record<'a' | 'b', string>

/** What the one star of a pattern stands for in a name; null where the name does not match. */
export function starred(pattern: string, name: string): string | null {
  const parts = pattern.split('*')
  if (parts.length !== 2) return null
  const [start, end] = parts
  const matches = name.length >= start.length + end.length && name.startsWith(start) && name.endsWith(end)
  return matches ? name.slice(start.length, name.length - end.length) : null
}

export interface Renaming {
  halves: Names
  pairs: Names[]
}

/** Null unless it pairs something. A name may hold "=" itself, so the sides are asked where it is to be cut. */
export function readRenaming(text: string, a: Set<string>, b: Set<string>): Renaming | null {
  if (a.has(text) || b.has(text)) return null
  for (const { index } of text.matchAll(/=/g)) {
    const halves = { a: text.slice(0, index), b: text.slice(index + 1) }
    if (a.has(halves.a) && b.has(halves.b)) return { halves, pairs: [halves] }
    const theirs = new Map(Array.from(b, (name) => [starred(halves.b, name), name]))
    theirs.delete(null)
    const pairs = [...a].flatMap((name) => {
      const partner = theirs.get(starred(halves.a, name))
      return partner === undefined ? [] : [{ a: name, b: partner }]
    })
    if (pairs.length > 0) return { halves, pairs }
  }
  return null
}

/** A wrapper or two, as in `model._orig_mod.conv.weight`, and one level more. */
const PREFIX_PARTS = 3

/** Each way to cut a name after a dot or slash. */
function cutsOf(name: string): [rest: string, prefix: string][] {
  const ends = Array.from(name.matchAll(/[./]/g), ({ index }) => index + 1).slice(0, PREFIX_PARTS)
  return ends.map((end) => [name.slice(end), name.slice(0, end)])
}

/** The renaming that pairs most of one side's lone columns, where one side just adds a prefix, as `module.` is added. */
export function prefixRenaming(onlyA: string[], onlyB: string[]): { text: string; count: number } | null {
  const counts = new Map<string, number>()
  const tally = (longer: string[], shorter: Set<string>, textFor: (prefix: string) => string): void => {
    for (const [rest, prefix] of longer.flatMap(cutsOf))
      if (shorter.has(rest)) counts.set(textFor(prefix), (counts.get(textFor(prefix)) ?? 0) + 1)
  }
  tally(onlyA, new Set(onlyB), (prefix) => `${prefix}*=*`)
  tally(onlyB, new Set(onlyA), (prefix) => `*=${prefix}*`)
  const [text, count] = [...counts].reduce((best, each) => (each[1] > best[1] ? each : best), ['', 0])
  return count > 1 && 2 * count > Math.min(onlyA.length, onlyB.length) ? { text, count } : null
}
