import { createStore } from 'zustand/vanilla'
import { hasRow, partsOfRanges, type RowRanges, subtract, unite } from '../../core/recipe/ranges.ts'
import type { Rule, Selector } from '../../core/recipe/recipe.ts'
import { literalPattern, selectorToEntries } from '../../core/recipe/rules.ts'
import type { Source } from '../app/source.ts'
import type { Watched } from '../store.ts'
import { appliedRules } from './edited.ts'
import type { Edits } from './edits.ts'
import type { Reach } from './reach.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'

export interface TargetState {
  /** The rows that the editor's next edit is for. Null is the plain recipe, for all of them. */
  rows: Selector | null
  /** Which of the column's rules for just these rows is meant; null for the last. */
  nth: number | null
  /** `row`: they are the row on show, whichever that is. `clicks`: a click on a tile or a row adds it or takes it away. */
  follows: 'row' | 'clicks' | null
}

export interface Target extends Watched<TargetState> {
  /** The next edits are for these rows, of which one is shown. */
  aimAt: (rows: Selector | null, follows?: 'clicks' | null) => void
  aimAtShownRow: () => void
  aimAtRule: (index: number) => void
  /** Gives the rule that is aimed at other rows, as one step. */
  moveTo: (rows: Selector) => void
  /** Adds these rows to those aimed at, or takes them away if `clicked` is among those. Starts to follow clicks. */
  toggle: (clicked: number, rows?: RowRanges) => Promise<void>
  showOne: () => Promise<void>
}

const ALL: TargetState = { rows: null, nth: null, follows: null }

/** What keeps a selector to one data set of a collection. Its name is a pattern where it has several files. */
export function ownFiles({ collection, member }: Source): Pick<Selector, 'in'> {
  if (collection.members.length === 1) return {}
  return { in: member.shards.map(({ name }) => literalPattern(name)) }
}

/** These rows of this data set, and of no other. */
export function numbered(source: Source, ranges: RowRanges): Selector {
  return { at: partsOfRanges(ranges), ...ownFiles(source) }
}

const textOf = (rows: Selector): string => JSON.stringify(selectorToEntries(rows))

function placesOf(rules: Rule[], rows: Selector): number[] {
  const text = textOf(rows)
  return rules.flatMap((rule, index) => (textOf(rule.rows) === text ? [index] : []))
}

/** The place of the rule that is aimed at: after the last, for one that is yet to be made. */
export function aimedIndex(rules: Rule[], { rows, nth }: TargetState): number {
  return (rows ? placesOf(rules, rows).at(nth ?? -1) : undefined) ?? rules.length
}

export function createTarget({ source }: Scope, selection: SelectionStore, edits: Edits, reach: Reach): Target {
  const store = createStore<TargetState>(() => ALL)
  const rulesNow = (): Rule[] => appliedRules(edits.getState(), selection.getState().column)
  /** Clicks wait for one another, since each builds on the rows that the last one left. */
  let clicks = Promise.resolve()

  function aimAtShownRow(): void {
    const { row, loaded } = selection.getState()
    const shown = loaded?.row ?? row
    store.setState({ rows: numbered(source, [shown, shown + 1]), nth: null, follows: 'row' })
  }

  async function showOne(): Promise<void> {
    const { rows } = store.getState()
    const ranges = rows ? (await reach.pick(rows)).ranges : []
    const isElsewhere = ranges.length > 0 && !hasRow(ranges, selection.getState().row)
    if (isElsewhere && store.getState().rows === rows) selection.select({ row: ranges[0] })
  }

  function aim(state: TargetState): void {
    store.setState(state)
    void showOne()
  }

  function moveTo(rows: Selector): void {
    const rules = rulesNow()
    const before = store.getState()
    const index = aimedIndex(rules, before)
    if (!rules[index]) return store.setState({ rows, nth: placesOf(rules, rows).length })
    const moved = rules.with(index, { ...rules[index], rows })
    const after = { rows, nth: Math.max(0, placesOf(moved, rows).indexOf(index)) }
    /** The aim goes back and forth with its rule. */
    const follow = (from: Selector | null, to: Omit<TargetState, 'follows'>): void => {
      if (store.getState().rows === from) store.setState({ rows: to.rows, nth: to.nth })
    }
    if (textOf(rows) === textOf(before.rows!)) return
    edits.asOneStep(() => {
      edits.change({ rules: new Map(edits.getState().rules).set(selection.getState().column!, moved) })
      store.setState(after)
      edits.record({ undo: () => follow(rows, before), redo: () => follow(before.rows, after) })
    })
  }

  async function toggle(clicked: number, rows: RowRanges): Promise<void> {
    const aimed = store.getState().rows
    const { ranges } = aimed ? await reach.pick(aimed) : { ranges: [] }
    if (store.getState().rows !== aimed) return
    store.setState({ follows: 'clicks' })
    moveTo(numbered(source, (hasRow(ranges, clicked) ? subtract : unite)(ranges, rows)))
  }

  selection.subscribe(({ column, loaded }, before) => {
    if (column !== before.column) store.setState(ALL)
    else if (store.getState().follows === 'row' && loaded?.row !== before.loaded?.row) aimAtShownRow()
  })

  return {
    ...store,
    aimAt: (rows, follows = null) => aim({ rows, nth: null, follows }),
    aimAtShownRow,
    aimAtRule(index) {
      const rules = rulesNow()
      const { rows } = rules[index]
      aim({ rows, nth: placesOf(rules, rows).indexOf(index), follows: null })
    },
    moveTo,
    toggle: (clicked, rows = [clicked, clicked + 1]) => (clicks = clicks.then(() => toggle(clicked, rows))),
    showOne,
  }
}
