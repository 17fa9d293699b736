import { UserError } from '../../core/errors.ts'
import type { Parts } from '../../core/recipe/recipe.ts'
import type { Member } from '../../dataset/collection.ts'
import type { Codec } from '../../formats/table.ts'
import type { Target } from '../../formats/writers/targets.ts'
import type { TypedEdit } from './edit-flags.ts'
import type { RowChoice } from './request.ts'

/** What `convert`'s flags and the export dialog ask for, before it is known which data sets there are. It can be posted. */
export interface Conversion {
  edits: TypedEdit[]
  drop?: string[]
  /** By default each file's own container. */
  target?: Target
  codec?: Codec
  /** Only the data sets of this name are edited, or joined into one file. */
  dataset?: string
  /** The last that is for a data set holds. */
  rows?: ForDataset<RowChoice>[]
  leaveOut?: ForDataset<Parts>[]
  /** Values of the column `episode_index`. */
  leaveOutEpisodes?: Parts
}

/** Rows are counted through a data set, so a choice of them can say which. */
export interface ForDataset<Rows> {
  dataset?: string
  rows: Rows
}

export type Named = Pick<Member, 'name' | 'config' | 'split'>

const LISTED_NAMES = 20

/** A data set answers to its own name, its split, its config, and `config/split`. */
export function membersCalled<T extends Named>(members: T[], name: string): T[] {
  const exact = members.filter((member) => member.name === name)
  const found =
    exact.length > 0
      ? exact
      : members.filter(({ config, split }) => [split, config, `${config}/${split}`].includes(name))
  if (found.length > 0) return found
  throw new UserError(`There is no data set "${name}". There are: ${namesOf(members)}`)
}

export function onlyMemberCalled<T extends Named>(members: T[], name: string): T {
  const found = membersCalled(members, name)
  if (found.length > 1) throw new UserError(`"${name}" could be any of these data sets; name one: ${namesOf(found)}`)
  return found[0]
}

export function namesOf(members: Named[]): string {
  const names = members.slice(0, LISTED_NAMES).map(({ name }) => name)
  return names.join(', ') + (members.length > LISTED_NAMES ? ` and ${members.length - LISTED_NAMES} more` : '')
}
