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

/** The data sets of two collections, split by split: A's in order, and then those that only B has. */
export function pairMembers(ours: Member[], theirs: Member[]): Record<Side, Member | null>[] {
  if (ours.length === 1 && theirs.length === 1) return [{ a: ours[0], b: theirs[0] }]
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
  if (partners.size === 0) {
    const [a, b] = [ours, theirs].map((members) => formatNames(members.map(({ name }) => name)))
    throw new UserError(`No data set of A (${a}) has a namesake in B (${b}). Compare one with one`)
  }
  return [...ours.map((a) => ({ a, b: partners.get(a) ?? null })), ...Array.from(free, (b) => ({ a: null, b }))]
}
