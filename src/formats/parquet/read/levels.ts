import { UserError } from '../../../core/errors.ts'
import { bitWidthOf, Encoding } from '../format.ts'
import { Growing } from '../growing.ts'
import { unpackBlocks, visitRuns } from './hybrid.ts'
import { damaged } from './thrift.ts'

/** Runs of equal levels: a tensor of any size is two runs of repetition levels and one of definition levels. */
export interface Runs {
  levels: Uint8Array
  counts: Int32Array
}

/** Runs of entries that share both levels. */
export interface Levels {
  repetitions: Uint8Array
  definitions: Uint8Array
  counts: Int32Array
  /** Where runs are folded: each entry of a run begins this many values of an innermost list. See `fold.ts`. */
  sizes?: Int32Array
}

export function decodeRuns(bytes: Uint8Array, encoding: number, max: number, entries: number): Runs {
  if (max === 0 || entries === 0) return { levels: new Uint8Array(1), counts: Int32Array.of(entries) }
  const bitWidth = bitWidthOf(max)
  const [levels, counts] = [new Growing(Uint8Array), new Growing(Int32Array)]
  const repeated = (level: number, count: number): void => {
    if (level > max) throw damaged("a page's levels do not fit the schema")
    if (levels.length > 0 && levels.items[levels.length - 1] === level) counts.items[counts.length - 1] += count
    else {
      levels.push(level)
      counts.push(count)
    }
  }
  const addBlock = (block: Int32Array, count: number): void => {
    repeated(block[0], 1)
    let run = levels.extend(count) - 1
    counts.extend(count)
    const [runLevels, runCounts] = [levels.items, counts.items]
    let level = block[0]
    for (let index = 1; index < count; index++) {
      if (block[index] === level) runCounts[run]++
      else {
        level = block[index]
        if (level > max) throw damaged("a page's levels do not fit the schema")
        runLevels[++run] = level
        runCounts[run] = 1
      }
    }
    levels.length = counts.length = run + 1
  }

  if (encoding === Encoding.rle) {
    visitRuns(bytes, bitWidth, 0, entries, {
      repeated,
      packed: (...run) => unpackBlocks(bytes, bitWidth, run, addBlock),
    })
  } else if (encoding === Encoding.bitPacked) {
    // This deprecated encoding packs from the highest bit down.
    for (let bit = 0; bit < entries * bitWidth; bit += bitWidth) {
      const pair = (bytes[bit >>> 3] << 8) | bytes[(bit >>> 3) + 1]
      repeated((pair >>> (16 - bitWidth - (bit & 7))) & ((1 << bitWidth) - 1), 1)
    }
  } else throw new UserError(`Parquet encoding number ${encoding} is not supported for levels`)
  return { levels: levels.finish(), counts: counts.finish() }
}

export function mergeRuns(repetition: Runs & Pick<Levels, 'sizes'>, definition: Runs): Levels {
  if (definition.counts.length === 1) {
    const definitions = new Uint8Array(repetition.counts.length).fill(definition.levels[0])
    return { repetitions: repetition.levels, definitions, counts: repetition.counts, sizes: repetition.sizes }
  }
  const most = repetition.counts.length + definition.counts.length
  const [repetitions, definitions, counts] = [new Uint8Array(most), new Uint8Array(most), new Int32Array(most)]
  let [run, other, left] = [0, -1, 0]
  for (let index = 0; index < repetition.counts.length; index++) {
    for (let wanted = repetition.counts[index]; wanted > 0; run++) {
      left ||= definition.counts[++other]
      repetitions[run] = repetition.levels[index]
      definitions[run] = definition.levels[other]
      counts[run] = Math.min(wanted, left)
      wanted -= counts[run]
      left -= counts[run]
    }
  }
  return {
    repetitions: repetitions.subarray(0, run),
    definitions: definitions.subarray(0, run),
    counts: counts.subarray(0, run),
  }
}

/** The entries that have this level. */
export function countLevel({ levels, counts }: Runs, level: number): number {
  let total = 0
  for (let run = 0; run < counts.length; run++) if (levels[run] === level) total += counts[run]
  return total
}

/** The levels of some rows of a page, and which of the page's values are theirs. */
export interface Slice extends Levels {
  from: number
  to: number
}

/**
 * From the start of the page's row `first` to the start of its row `end`. The entries before row 0 finish an earlier
 * row, and are included where `first` is negative. `defined` is the definition level of an entry with a value.
 */
export function sliceLevels(levels: Levels, defined: number, first: number, end: number): Slice {
  const start = first < 0 ? { run: 0, skip: 0, value: 0 } : findRow(levels, defined, first)
  const stop = findRow(levels, defined, end)
  if (start.run + start.skip === 0 && stop.run === levels.counts.length) {
    const { repetitions, definitions, counts, sizes } = levels
    return { repetitions, definitions, counts, sizes, from: 0, to: stop.value }
  }
  const last = stop.run + Number(stop.skip > 0)
  let counts = levels.counts.subarray(start.run, last)
  if (start.skip > 0 || stop.skip > 0) {
    counts = counts.slice()
    if (stop.skip > 0) counts[counts.length - 1] = stop.skip
    counts[0] -= start.skip
  }
  const repetitions = levels.repetitions.subarray(start.run, last)
  const definitions = levels.definitions.subarray(start.run, last)
  const sizes = levels.sizes?.subarray(start.run, last)
  return { repetitions, definitions, counts, sizes, from: start.value, to: stop.value }
}

function findRow(levels: Levels, defined: number, row: number): { run: number; skip: number; value: number } {
  const { repetitions, definitions, counts, sizes } = levels
  let value = 0
  for (let run = 0; run < counts.length; run++) {
    const valuesEach = sizes ? sizes[run] : Number(definitions[run] === defined)
    if (repetitions[run] === 0) {
      if (row < counts[run]) return { run, skip: row, value: value + row * valuesEach }
      row -= counts[run]
    }
    value += counts[run] * valuesEach
  }
  return { run: counts.length, skip: 0, value }
}
