import type { Member } from '../../dataset/collection.ts'
import { shardOf } from '../../dataset/shard-of.ts'
import { type Source, wholeMember } from './source.ts'

// Rows are numbered through a data set, so opening it reads every shard's footer. On the hub that is three requests each.

/** These few cost hardly longer than one. */
const OPENED_AT_ONCE = 4
/** More are opened only on request. The hub allows an anonymous user 3,000 files in five minutes. */
const OPENED_UNASKED = 200

export interface FirstLook {
  /** The first shard, which is shown by itself. */
  member: Member
  /** Whether the whole data set takes its place once the first picture is drawn. */
  wholeFollows: boolean
}

export function isUnread({ size }: Member): boolean {
  return size?.rows === null
}

/** Null where the data set is to be opened whole. `shown` is what is on the screen. */
export function firstLook({ collection, member }: Source, shown: Source | undefined): FirstLook | null {
  if (!isUnread(member) || member.error || member.shards.length <= OPENED_AT_ONCE) return null
  const wholeFollows = member.shards.length <= OPENED_UNASKED
  // Another split is to show the edits that splits share, and from one of its own shards the user has asked for all.
  if (shown?.collection === collection && (wholeFollows || wholeMember(shown) === member)) return null
  return { member: shardOf(member, 0), wholeFollows }
}
