import { sameBytes } from '../bytes.ts'
import { Encoding } from '../format.ts'
import type { Node } from '../node.ts'
import { foldRepetitions } from './fold.ts'
import { countLevel, decodeRuns, type Levels, mergeRuns } from './levels.ts'
import type { PageHeader } from './page-header.ts'

interface PageLevels {
  levels: Levels
  /** As in `DataPage`. */
  rows: number
  lead: number
  /** The entries that are values. */
  count: number
}

/** Longer levels are not kept. */
const KEPT_BYTES = 2 ** 12

/** Tensors of one shape give page after page, and column after column, the same levels. */
let latest:
  { repetitions: Uint8Array; definitions: Uint8Array; header: PageHeader; leaf: Node; result: PageLevels } | undefined

export function pageLevels(
  repetitions: Uint8Array,
  definitions: Uint8Array,
  header: PageHeader,
  leaf: Node,
): PageLevels {
  if (
    latest?.header.entries === header.entries &&
    latest.header.repetitionEncoding === header.repetitionEncoding &&
    latest.header.definitionEncoding === header.definitionEncoding &&
    latest.leaf.repetition === leaf.repetition &&
    latest.leaf.defined === leaf.defined &&
    sameBytes(latest.repetitions, repetitions) &&
    sameBytes(latest.definitions, definitions)
  )
    return latest.result
  const result = decodeLevels(repetitions, definitions, header, leaf)
  if (repetitions.length + definitions.length <= KEPT_BYTES)
    latest = {
      repetitions: new Uint8Array(repetitions),
      definitions: new Uint8Array(definitions),
      header,
      leaf,
      result,
    }
  return result
}

function decodeLevels(repetitions: Uint8Array, definitions: Uint8Array, header: PageHeader, leaf: Node): PageLevels {
  const { entries, repetitionEncoding, definitionEncoding } = header
  const definition = decodeRuns(definitions, definitionEncoding, leaf.defined, entries)
  const count = countLevel(definition, leaf.defined)
  const canFold = count === entries && repetitionEncoding === Encoding.rle
  const repetition =
    (canFold && foldRepetitions(repetitions, leaf.repetition, entries)) ||
    decodeRuns(repetitions, repetitionEncoding, leaf.repetition, entries)
  const levels = mergeRuns(repetition, definition)
  let lead = 0
  for (let run = 0; levels.repetitions[run] > 0; run++) lead += levels.counts[run] * (levels.sizes?.[run] ?? 1)
  return { levels, rows: countLevel(repetition, 0), lead, count }
}
