import { UserError } from '../../../core/errors.ts'
import { type ArrayData, bitAt } from '../../arrow/array.ts'
import { addRange, type Ranges, takeRanges } from '../../arrow/take.ts'
import { bitWidthOf } from '../format.ts'
import { Growing } from '../growing.ts'
import { isList, type Node } from '../node.ts'
import { LevelEncoder } from './levels.ts'

/** A field on the way down to a column, with its data. */
export interface Step {
  node: Node
  array: ArrayData
}

/** The levels of one page, encoded, and the leaf's slots that hold its values. */
export interface Shredded {
  repetitions: Uint8Array
  definitions: Uint8Array
  entries: number
  present: Ranges
}

/** Where the elements of a list's slot begin. A struct's are in the same place as the slot. */
function childSlot({ node: { layout }, array }: Step, slot: number): number {
  return layout.kind === 'fixedList' ? slot * layout.size : layout.kind === 'list' ? array.offsets![slot] : slot
}

/** The values that the column stores: the leaf's slots that no null hides. */
export function presentValues(steps: Step[]): ArrayData {
  const slots = { ...steps.at(-1)!.array, validity: null }
  if (steps.every(({ array }) => !array.validity)) return slots
  return takeRanges(slots, shred(steps, 0, steps[0].array.length)[0].present)
}

export function leafSlot(steps: Step[], row: number): number {
  return steps.reduce((slot, step) => childSlot(step, slot), row)
}

/** One page is made at a time. */
const LOOSE = [new Uint8Array(2 ** 12), new Uint8Array(2 ** 12)]

class PageLevels {
  private readonly outputs = [new Growing<Uint8Array>(Uint8Array), new Growing<Uint8Array>(Uint8Array)]
  readonly repetitions: LevelEncoder
  readonly definitions: LevelEncoder
  readonly present: Ranges = []
  entries = 0

  constructor(leaf: Node) {
    this.repetitions = new LevelEncoder(this.outputs[0], bitWidthOf(leaf.repetition), LOOSE[0])
    this.definitions = new LevelEncoder(this.outputs[1], bitWidthOf(leaf.defined), LOOSE[1])
  }

  finish(leaf: Node): Shredded {
    const { outputs, entries, present } = this
    if (leaf.repetition > 0) this.repetitions.finish()
    if (leaf.defined > 0) this.definitions.finish()
    return { repetitions: outputs[0].finish(), definitions: outputs[1].finish(), entries, present }
  }
}

/**
 * Parquet's record shredding, over whole stretches of slots at a time. It gives one page, or as many as hold about
 * `pageEntries` each, which then end within rows.
 */
export function shred(steps: Step[], start: number, end: number, pageEntries = Infinity): Shredded[] {
  const leaf = steps.at(-1)!.node
  const pages: Shredded[] = []
  let page = new PageLevels(leaf)

  const makeRoom = (): void => {
    if (page.entries < pageEntries) return
    pages.push(page.finish(leaf))
    page = new PageLevels(leaf)
  }

  /** `slot` is that of the first value, where the entries are values. */
  const emit = (first: number, rest: number, definition: number, count: number, slot = -1): void => {
    for (let done = 0; done < count; done += pageEntries, first = rest) {
      makeRoom()
      const part = Math.min(count - done, pageEntries)
      page.repetitions.add(first, 1)
      page.repetitions.add(rest, part - 1)
      page.definitions.add(definition, part)
      if (slot >= 0) addRange(page.present, slot + done, part)
      page.entries += part
    }
  }

  /** `first` is the repetition level of the slot `from`. Those after it repeat at the field's own level. */
  const visit = (depth: number, from: number, to: number, first: number): void => {
    const { node, array } = steps[depth]
    if (!array.validity) return visitValid(depth, from, to, first)
    for (let next; from < to; from = next, first = node.repetition) {
      next = stretchEnd(array.validity, from, to)
      if (bitAt(array.validity, from)) visitValid(depth, from, next, first)
      else if (node.field.nullable) emit(first, node.repetition, node.defined - 1, next - from)
      else throw new UserError(`It has a null in "${node.field.name}", which its type does not allow`)
    }
  }

  const visitValid = (depth: number, from: number, to: number, first: number): void => {
    const step = steps[depth]
    const { node } = step
    if (node === leaf) emit(first, node.repetition, node.defined, to - from, from)
    else if (!isList(node.layout)) visit(depth + 1, from, to, first)
    else if (steps[depth + 1].node === leaf && !steps[depth + 1].array.validity) visitFullLists(step, from, to, first)
    else {
      for (let slot = from; slot < to; slot++, first = node.repetition) {
        const begin = childSlot(step, slot)
        const stop = childSlot(step, slot + 1)
        if (begin === stop) emit(first, first, node.defined, 1)
        else visit(depth + 1, begin, stop, first)
      }
    }
  }

  /** Lists of values with no nulls, such as the pixels of a line. Those of one size go together. */
  const visitFullLists = (step: Step, from: number, to: number, first: number): void => {
    const { repetition, defined } = step.node
    for (let slot = from, next; slot < to; slot = next, first = repetition) {
      const begin = childSlot(step, slot)
      const size = childSlot(step, slot + 1) - begin
      next = slot + 1
      if (size > pageEntries) {
        emit(first, leaf.repetition, leaf.defined, size, begin)
        continue
      }
      const stop = first === repetition ? Math.min(to, slot + pageEntries / (size || 1)) : next
      while (next < stop && childSlot(step, next + 1) === begin + (next + 1 - slot) * size) next++
      const count = (next - slot) * (size || 1)
      makeRoom()
      if (size <= 1) page.repetitions.add(first, count)
      else page.repetitions.addLists(first, leaf.repetition, size, next - slot)
      page.definitions.add(size ? leaf.defined : defined, count)
      addRange(page.present, begin, (next - slot) * size)
      page.entries += count
    }
  }

  visit(0, start, end, 0)
  return [...pages, page.finish(leaf)]
}

/** The first slot after `from` whose bit differs, or `to`. */
function stretchEnd(bitmap: Uint8Array, from: number, to: number): number {
  const bit = bitAt(bitmap, from)
  const whole = bit ? 255 : 0
  let at = from + 1
  while (at < to) {
    if ((at & 7) === 0 && bitmap[at >>> 3] === whole) at += 8
    else if (bitAt(bitmap, at) === bit) at++
    else return at
  }
  return to
}
