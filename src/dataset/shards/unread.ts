import { group } from 'd3-array'
import { containerOfName } from '../../formats/containers.ts'
import type { Location } from '../../formats/sources/source.ts'
import type { Place } from './declaration.ts'
import { kinOf } from './grouping.ts'

/** So many files are opened in one round of requests, and then each data set's rows are known from the start. */
const FEW_FILES = 8

/**
 * The files of a list on the hub whose names say where they belong, so that they need not be read to find the data sets:
 * all those of a split or numbered set that are named alike and plainly as data, and else all but the first of a long series.
 */
export function filesToldByName(files: Location[], places: Map<Location, Place>): Set<Location> {
  const told = new Set<Location>()
  if (files.length <= FEW_FILES || files.some(({ bytes }) => bytes === undefined)) return told
  for (const own of group(files, (file) => places.get(file)!.key).values()) {
    const { split, isWhole } = places.get(own[0])!
    const series = [...group(own, (file) => kinOf(file, places)).values()]
    const claimed = containerOfName(own[0].name)
    const isEvident = series.length === 1 && (split !== undefined || isWhole) && claimed && !claimed.sharesSuffixes
    for (const alike of series)
      if (isEvident || alike.length > FEW_FILES) for (const file of alike.slice(isEvident ? 0 : 1)) told.add(file)
  }
  return told
}
