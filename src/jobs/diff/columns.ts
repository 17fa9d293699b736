import type { DatasetDiff } from '../../core/diff/result.ts'
import { globTest } from '../../core/text/glob.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import type { FieldPath } from '../../formats/table.ts'
import { tableFields } from '../table/fields.ts'
import type { Side } from './task.ts'

/** Names on each side; null where that side has none. */
export type Match = Record<Side, string | null>

export interface Matched {
  /** In A's order, and then those that only B has. */
  columns: Match[]
  fields: (Match & { paths: Record<Side, FieldPath | undefined> })[]
  unread: DatasetDiff['unread']
  /** Of the names that were asked for, those that stand for something here. */
  found: string[]
}

interface Contents {
  tensors: string[]
  fields: Map<string, FieldPath>
  bad: Map<string, string>
  names: Set<string>
}

async function contentsOf(dataset: Dataset, asked: string[], context: Context): Promise<Contents> {
  const { info, shards } = dataset
  const { columns } = await (shards.find(({ rows }) => rows > 0) ?? shards[0]).open(context)
  const bad = new Map(info.badColumns.map(({ name, error }) => [name, error]))
  // A column of shapes is part of how its tensors are stored.
  const shapes = new Set(columns.map(({ shapePath }) => shapePath?.join()))
  const ordinary = (await tableFields(dataset, context)).filter(
    ({ comparable, name, path }) => comparable && !bad.has(name) && !shapes.has(path.join()),
  )
  const named = new Set(asked.flatMap((text) => text.split('=')))
  const tensors = info.columns
    .filter(({ name, partOf }) => partOf === undefined || named.has(name))
    .map(({ name }) => name)
  const fields = new Map(ordinary.map(({ name, path }) => [name, path]))
  return { tensors, fields, bad, names: new Set([...tensors, ...fields.keys(), ...bad.keys()]) }
}

/** A name may hold "=" itself, so the sides are asked where it is to be cut. */
function splitNames(text: string, a: Set<string>, b: Set<string>): Record<Side, string> | null {
  if (a.has(text) || b.has(text)) return null
  const cuts = Array.from(text.matchAll(/=/g), ({ index }) => ({ a: text.slice(0, index), b: text.slice(index + 1) }))
  return cuts.find((cut) => a.has(cut.a) && b.has(cut.b)) ?? null
}

function byName(ours: string[], theirs: string[]): Match[] {
  const [inA, inB] = [new Set(ours), new Set(theirs)]
  return [
    ...ours.map((name) => ({ a: name, b: inB.has(name) ? name : null })),
    ...theirs.filter((name) => !inA.has(name)).map((name) => ({ a: null, b: name })),
  ]
}

/** `asked` holds names, patterns and `NAME=NAME_IN_B`. Without any, every column takes part. */
export async function matchColumns(sides: Record<Side, Dataset>, asked: string[], context: Context): Promise<Matched> {
  const a = await contentsOf(sides.a, asked, context)
  const b = await contentsOf(sides.b, asked, context)
  const hasOneEach = [a, b].every(({ tensors, bad }) => tensors.length === 1 && bad.size === 0)
  let columns = hasOneEach ? [{ a: a.tensors[0], b: b.tensors[0] }] : byName(a.tensors, b.tensors)
  let fields = byName([...a.fields.keys()], [...b.fields.keys()])
  let unread = (['a', 'b'] as const).flatMap((side) =>
    Array.from({ a, b }[side].bad, ([name, error]) => ({ name, side, error })),
  )

  const renamed = asked.flatMap((text) => splitNames(text, a.names, b.names) ?? [])
  const testOf = (text: string): ((name: string | null) => boolean) => {
    const test = a.names.has(text) || b.names.has(text) ? (name: string) => name === text : globTest(text)
    return (name) => name !== null && test(name)
  }
  const found = asked.filter(
    (text) => splitNames(text, a.names, b.names) ?? [...a.names, ...b.names].some(testOf(text)),
  )
  if (asked.length > 0) {
    const tests = asked.map(testOf)
    const isAsked = (match: Match): boolean =>
      tests.some((test) => test(match.a) || test(match.b)) &&
      !renamed.some((pair) => pair.a === match.a || (match.a === null && pair.b === match.b))
    const among = (ours: string[], theirs: string[]): Match[] =>
      renamed.flatMap((pair): Match[] => {
        const match = { a: ours.includes(pair.a) ? pair.a : null, b: theirs.includes(pair.b) ? pair.b : null }
        return (match.a ?? match.b) === null ? [] : [match]
      })
    columns = [...among(a.tensors, b.tensors), ...columns.filter(isAsked)]
    fields = [...among([...a.fields.keys()], [...b.fields.keys()]), ...fields.filter(isAsked)]
    unread = unread.filter(
      ({ name, side }) => tests.some((test) => test(name)) || renamed.some((pair) => pair[side] === name),
    )
  }
  // A side that cannot read a column does not lack it.
  const isKnown = (match: Match): boolean =>
    match.a === null ? !a.bad.has(match.b!) : match.b !== null || !b.bad.has(match.a)
  return {
    columns: columns.filter(isKnown),
    fields: fields.filter(isKnown).map((match) => ({
      ...match,
      paths: { a: a.fields.get(match.a!), b: b.fields.get(match.b!) },
    })),
    unread,
    found,
  }
}
