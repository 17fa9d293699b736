import type { Collection, Member } from '../../dataset/collection.ts'
import type { OpenOptions } from '../../dataset/dataset.ts'
import type { Address, Link } from '../address/address.ts'

/** A collection, and where it came from. */
export interface Origin {
  /** Null for files on this computer. */
  link: Link | null
  stamp: string
  collection: Collection
}

/** Enough to open a data set again. */
export interface Source extends Origin {
  /** One of the collection's, or one shard of such. */
  member: Member
  options: OpenOptions
}

/** The member that is this one, or holds its shard. */
export function wholeMember({ collection, member }: Source): Member {
  const { name } = member.shards[0]
  return collection.members.find(({ shards }) => shards.some((shard) => shard.name === name)) ?? member
}

export function isPart({ config, split }: Member): boolean {
  return config !== null || split !== null
}

/**
 * The data sets that share their edits: the splits and configs of a collection. Unrelated files each have their own,
 * and so has one shard that is opened alone, since its rows have other numbers.
 */
export function familyOf(source: Source): Member[] {
  const whole = wholeMember(source)
  if (source.member.shards.length < whole.shards.length) return [source.member]
  return isPart(whole) ? source.collection.members.filter(isPart) : [whole]
}

export function addressOf(source: Source, view = new URLSearchParams()): Address {
  const { link, stamp, collection, member, options } = source
  const isOnly = collection.members.length === 1 && collection.members[0].name === member.name
  return { link, file: link && isOnly ? null : member.name, stamp: link ? null : stamp, options, view }
}

/** The same for every address of one data set, whatever the view. */
export function keyOf({ link, file, stamp, options }: Address): string {
  return JSON.stringify([link, file, stamp, options.raw ?? options.rowsAxis])
}

/** The same for the data sets that share their edits. */
export function familyKeyOf(source: Source): string {
  return keyOf(addressOf({ ...source, member: familyOf(source)[0] }))
}
