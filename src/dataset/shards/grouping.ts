import { formatCount } from '../../core/text/format.ts'
import { containerOfName } from '../../formats/containers.ts'
import type { Location } from '../../formats/sources/source.ts'
import { NoContainerError, UnknownFormatError } from '../../formats/unknown-format.ts'
import type { Place } from './declaration.ts'
import { isShardedModel } from './model.ts'
import { familyOf, numberedSet, patternOf } from './names.ts'
import { differenceOf } from './signature.ts'
import { type Failure, isSurvey, type Survey, type Unread } from './survey.ts'

type File = Survey | Failure | Unread

/** One file for each signature. */
type Kinds = Map<string, Survey>

/** The kind that a file disagrees with, and where. Otherwise the file joins the kinds. */
function admit(kinds: Kinds, survey: Survey): { other: Survey; index: number; inClasses: boolean } | null {
  if (kinds.has(survey.signature.key)) return null
  for (const other of kinds.values()) {
    const difference = differenceOf(other.signature, survey.signature)
    if (difference) return { other, ...difference }
  }
  kinds.set(survey.signature.key, survey)
  return null
}

/** Why these files will not open as one data set: the first that is damaged, or the first column that differs. */
export function errorAmong(files: File[]): string | null {
  const failure = files.find((file): file is Failure => 'error' in file)
  if (failure) return `${failure.location.name}: ${failure.error.message}`
  if (isShardedModel(files.filter(isSurvey))) return null
  const kinds: Kinds = new Map()
  for (const survey of files.filter(isSurvey)) {
    const clash = admit(kinds, survey)
    if (!clash) continue
    const { other, index, inClasses } = clash
    if (inClasses)
      return `${other.location.name} and ${survey.location.name} give the classes of "${survey.description.fields[index].name}" different names. Open them one at a time`
    const [ours, theirs] = [other, survey].map(({ location, description: { fields } }) => {
      return `${location.name} has ${fields[index] ? `"${fields[index].name}" (${fields[index].type})` : 'no such column'}`
    })
    return `The shards differ in a column's name, type or layout: ${ours}, and ${theirs}. Open them one at a time`
  }
  return null
}

/** Each kind's shards, where all are sound and differ only in how they store tensors; else null. */
export function kindsAmong(files: File[]): Survey[][] | null {
  if (!files.every(isSurvey) || isShardedModel(files)) return null
  const kinds: Survey[][] = []
  for (const survey of files) {
    const clashes = kinds.map(([other]) => differenceOf(other.signature, survey.signature))
    const isInTensors = ({ index }: { index: number }): boolean => survey.description.fields[index]?.tensors.length > 0
    if (clashes.some((clash) => clash && !isInTensors(clash))) return null
    if (!kinds[clashes.indexOf(null)]?.push(survey)) kinds.push([survey])
  }
  return kinds.length > 1 ? kinds : null
}

/** An empty marker such as _SUCCESS, or a file of another kind. */
function isSideFile(file: Failure | Unread): boolean {
  const claimed = containerOfName(file.location.name)
  if (!('error' in file)) return !claimed || Boolean(claimed.sharesSuffixes)
  return claimed
    ? Boolean(claimed.sharesSuffixes) && file.error instanceof UnknownFormatError
    : file.error instanceof NoContainerError
}

/** The same for the files of one place that are named alike. */
export function kinOf(location: Location, places: Map<Location, Place>): string {
  const { key, isWhole } = places.get(location)!
  return isWhole && containerOfName(location.name) ? key : `${key} ${familyOf(location.name)}`
}

/** A damaged shard stays with the files that are named like it: leaving it out would lose rows in silence. */
export function groupFiles(files: File[], places: Map<Location, Place>): File[][] {
  const candidates = new Map<string, Kinds[]>()
  const groupOf = new Map<File, unknown>()
  for (const survey of files.filter(isSurvey)) {
    const { key, isWhole } = places.get(survey.location)!
    const shared = JSON.stringify([key, survey.format, isWhole || survey.description.fields.map(({ name }) => name)])
    if (!candidates.has(shared)) candidates.set(shared, [])
    const groups = candidates.get(shared)!
    const known = groups.find((kinds) => isWhole || !admit(kinds, survey))
    if (!known) groups.push(new Map([[survey.signature.key, survey]]))
    groupOf.set(survey, known ?? groups.at(-1))
  }
  const groupOfKin = new Map(Array.from(groupOf, ([survey, group]) => [kinOf(survey.location, places), group]))
  const groups = new Map<unknown, File[]>()
  for (const file of files) {
    const kin = kinOf(file.location, places)
    const known = groupOf.get(file) ?? groupOfKin.get(kin)
    if (!known && !isSurvey(file) && isSideFile(file)) continue
    const group = known ?? kin
    if (groups.has(group)) groups.get(group)!.push(file)
    else groups.set(group, [file])
  }
  return [...groups.values()]
}

/** A pattern that fits just these shards among all, where there is one. Links hold it, so it must not change. */
export function nameOf(names: string[], everyShard: string[]): string {
  if (names.length === 1) return names[0]
  const set = numberedSet(names[0])
  const pattern = set && names.every((name) => numberedSet(name) === set) ? set : patternOf(names)
  const [prefix, suffix] = pattern.split('*')
  const matches = everyShard.filter((name) => name.startsWith(prefix) && name.endsWith(suffix))
  return matches.length > names.length ? `${names[0]} and ${formatCount(names.length - 1)} more` : pattern
}
