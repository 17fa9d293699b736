// The terminal names data sets by their files. The page has less room, and calls them what its lists do.
import type { Member } from '../../dataset/collection.ts'
import { commonFolder } from '../../dataset/shards/names.ts'

const folders = new WeakMap<Member[], string>()

/** Without the folder that all the files are in. */
function withoutFolder(text: string, members: Member[]): string {
  if (!folders.has(members)) folders.set(members, commonFolder(members.flatMap(({ shards }) => shards)))
  const folder = folders.get(members)!
  return folder ? replaceName(text, folder, '') : text
}

/** Only where it starts a word, since one name may be the end of another. */
const replaceName = (text: string, name: string, by: string): string =>
  ` ${text}`.replaceAll(` ${name}`, () => ` ${by}`).slice(1)

function splitName(own: Member, all: Member[]): string | null {
  const alike = all.filter(({ config, split }) => config === own.config && split === own.split)
  if (!own.split || alike.length > 1) return null
  return all.some(({ config }) => config !== own.config) ? `${own.config} / ${own.split}` : own.split
}

/** A split's name where that tells it from the others, and otherwise its files'. */
export function labelOf(name: string, members: Member[]): string {
  const own = members.find((member) => member.name === name)
  return (own && splitName(own, members)) ?? withoutFolder(name, members)
}

/** A finding's words, with each data set under its label, and no shape broken across lines. */
export function reworded(text: string, members: Member[]): string {
  const labelled = members
    .filter(({ name }) => text.includes(name))
    .sort((a, b) => b.name.length - a.name.length)
    .reduce((own, member) => replaceName(own, member.name, splitName(member, members) ?? member.name), text)
  return withoutFolder(labelled, members).replaceAll(' × ', '\u00a0×\u00a0')
}

/** Under a small picture, a file's suffix would take a line of its own. */
export function captionOf(text: string, members: Member[]): string {
  return reworded(text, members).replace(/\.[a-z]+$/, '')
}
