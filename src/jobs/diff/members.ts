import { UserError } from '../../core/errors.ts'
import { formatNames } from '../../core/text/format.ts'
import type { Member } from '../../dataset/collection.ts'
import type { Side } from './task.ts'

/** From the surest sign that two data sets are counterparts to the least: containers and shards may have changed. */
const LIKENESSES: ((member: Member) => string | null)[] = [
  ({ name }) => name,
  ({ name }) => name.replace(/\.\w+$/, ''),
  ({ config, split }) => split && `${config ?? 'default'}/${split}`,
  ({ split }) => split,
]

function partnersAmong(ours: Member[], theirs: Member[]): Map<Member, Member> {
  if (ours.length === 1 && theirs.length === 1) return new Map([[ours[0], theirs[0]]])
  const partners = new Map<Member, Member>()
  const free = new Set(theirs)
  for (const likeness of LIKENESSES) {
    const waiting = ours.filter((member) => !partners.has(member))
    for (const member of waiting) {
      const isAlike = (other: Member): boolean => likeness(other) !== null && likeness(other) === likeness(member)
      const candidates = [...free].filter(isAlike)
      if (candidates.length !== 1 || waiting.filter(isAlike).length !== 1) continue
      partners.set(member, candidates[0])
      free.delete(candidates[0])
    }
  }
  return partners
}

/** Which of `theirs` to compare with one of `ours`. */
export function counterpartOf(member: Member, ours: Member[], theirs: Member[]): Member | undefined {
  if (theirs.length === 1) return theirs[0]
  return [...partnersAmong(ours, theirs)].find(([{ name }]) => name === member.name)?.[1]
}

/** The data sets of two collections, split by split: A's in order, and then those that only B has. */
export function pairMembers(ours: Member[], theirs: Member[]): Record<Side, Member | null>[] {
  const partners = partnersAmong(ours, theirs)
  const taken = new Set(partners.values())
  if (partners.size === 0) {
    const [a, b] = [ours, theirs].map((members) => formatNames(members.map(({ name }) => name)))
    throw new UserError(`No data set of A (${a}) has a namesake in B (${b}). Compare one with one`)
  }
  return [
    ...ours.map((a) => ({ a, b: partners.get(a) ?? null })),
    ...theirs.filter((b) => !taken.has(b)).map((b) => ({ a: null, b })),
  ]
}
