import { readRenaming, starred } from '../../core/diff/renaming.ts'
import type { DatasetDiff } from '../../core/diff/result.ts'
import { globTest } from '../../core/text/glob.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import { tableFields, type TableField } from '../table/fields.ts'
import type { Side } from './task.ts'

/** Names on each side; null where that side has none. */
export type Match = Record<Side, string | null>

export interface Matched {
  /** In A's order, and then those that only B has. */
  columns: Match[]
  fields: (Match & { sides: Record<Side, TableField | undefined> })[]
  unread: DatasetDiff['unread']
  /** Of the names that were asked for, those that stand for something here. */
  found: string[]
}

interface Contents {
  tensors: string[]
  fields: Map<string, TableField>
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
  const fields = new Map(ordinary.map((field) => [field.name, field]))
  return { tensors, fields, bad, names: new Set([...tensors, ...fields.keys(), ...bad.keys()]) }
}

function byName(ours: string[], theirs: string[]): Match[] {
  const [inA, inB] = [new Set(ours), new Set(theirs)]
  return [
    ...ours.map((name) => ({ a: name, b: inB.has(name) ? name : null })),
    ...theirs.filter((name) => !inA.has(name)).map((name) => ({ a: null, b: name })),
  ]
}

const SIDES = ['a', 'b'] as const

/** The pairs that were given, and the rest by name, in A's order. */
function paired(ours: string[], theirs: string[], given: Record<Side, string>[]): Match[] {
  const places = new Map(ours.map((name, place) => [name, place]))
  const inB = new Set(theirs)
  const told = given
    .map((pair): Match => ({ a: places.has(pair.a) ? pair.a : null, b: inB.has(pair.b) ? pair.b : null }))
    .filter((match) => (match.a ?? match.b) !== null)
  const free = (names: string[], side: Side): string[] => {
    const taken = new Set(given.map((pair) => pair[side]))
    return names.filter((name) => !taken.has(name))
  }
  const placeOf = ({ a }: Match): number => places.get(a!) ?? ours.length
  return [...told, ...byName(free(ours, 'a'), free(theirs, 'b'))].sort((one, other) => placeOf(one) - placeOf(other))
}

/** `asked` holds names, patterns and renamings. Without any, every column takes part. */
export async function matchColumns(sides: Record<Side, Dataset>, asked: string[], context: Context): Promise<Matched> {
  const a = await contentsOf(sides.a, asked, context)
  const b = await contentsOf(sides.b, asked, context)
  const wishes = asked.map((text) => {
    const renaming = readRenaming(text, a.names, b.names)
    const matches = a.names.has(text) || b.names.has(text) ? (name: string) => name === text : globTest(text)
    const takes = (side: Side, name: string): boolean =>
      renaming ? name === renaming.halves[side] || starred(renaming.halves[side], name) !== null : matches(name)
    return { text, pairs: renaming?.pairs ?? [], takes }
  })
  const isTaken = (side: Side, name: string | null): boolean =>
    name !== null && (asked.length === 0 || wishes.some(({ takes }) => takes(side, name)))
  const isAsked = (match: Match): boolean => SIDES.some((side) => isTaken(side, match[side]))

  const given = wishes.flatMap(({ pairs }) => pairs)
  const hasOneEach =
    [a, b].every(({ tensors, bad }) => tensors.length === 1 && bad.size === 0) &&
    !given.some((pair) => pair.a === a.tensors[0] || pair.b === b.tensors[0])
  const tensors = hasOneEach ? [{ a: a.tensors[0], b: b.tensors[0] }] : paired(a.tensors, b.tensors, given)
  const columns = tensors.filter(isAsked)
  const fields = paired([...a.fields.keys()], [...b.fields.keys()], given).filter(isAsked)
  const unread = SIDES.flatMap((side) =>
    Array.from({ a, b }[side].bad, ([name, error]) => ({ name, side, error })),
  ).filter(({ name, side }) => isTaken(side, name))
  const found = wishes
    .filter(({ takes }) => SIDES.some((side) => [...{ a, b }[side].names].some((name) => takes(side, name))))
    .map(({ text }) => text)
  // A side that cannot read a column does not lack it.
  const isKnown = (match: Match): boolean =>
    match.a === null ? !a.bad.has(match.b!) : match.b !== null || !b.bad.has(match.a)
  return {
    columns: columns.filter(isKnown),
    fields: fields.filter(isKnown).map((match) => ({
      ...match,
      sides: { a: a.fields.get(match.a!), b: b.fields.get(match.b!) },
    })),
    unread,
    found,
  }
}
