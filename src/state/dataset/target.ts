import { createStore } from 'zustand/vanilla'
import { messageOf } from '../../core/errors.ts'
import { hasRow, type RowRanges, subtract, unite } from '../../core/recipe/ranges.ts'
import type { Rule, Selector } from '../../core/recipe/recipe.ts'
import { familyOf } from '../app/source.ts'
import type { Watched } from '../store.ts'
import { appliedRules } from './edited.ts'
import type { Edits } from './edits.ts'
import type { Reach } from './reach.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'
import { keyOfSelector, numbered, ownFiles, rowsText, withTypedRows } from './selectors.ts'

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
  aimAt: (rows: Selector | null) => void
  aimAtShownRow: () => void
  aimAtRule: (index: number) => void
  /** Gives the rule that is aimed at other rows, as one step. */
  moveTo: (rows: Selector) => void
  /** As `moveTo`, for numbers and tests as they are typed. Gives the reason where they are refused. */
  typeRows: (text: string) => Promise<string | null>
  followClicks: () => void
  /** Adds these rows to those aimed at, or takes them away if `clicked` is among those. Starts to follow clicks. */
  toggle: (clicked: number, rows?: RowRanges) => Promise<void>
  showOne: () => Promise<void>
}

const ALL: TargetState = { rows: null, nth: null, follows: null }

function placesOf(rules: Rule[], rows: Selector): number[] {
  const text = keyOfSelector(rows)
  return rules.flatMap((rule, index) => (keyOfSelector(rule.rows) === text ? [index] : []))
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
    if (keyOfSelector(rows) === keyOfSelector(before.rows!)) return
    edits.asOneStep(() => {
      edits.change({ rules: new Map(edits.getState().rules).set(selection.getState().column!, moved) })
      store.setState(after)
      edits.record({ undo: () => follow(rows, before), redo: () => follow(before.rows, after) })
    })
  }

  /** A saved recipe or a fix may spell this data set's files in another way. */
  function isOnlyHere(rows: Selector): boolean {
    if (keyOfSelector({ in: rows.in }) === keyOfSelector(ownFiles(source))) return true
    return Boolean(reach.picked(rows)?.ranges.length) && (rows.in !== undefined || familyOf(source).length === 1)
  }

  /** Only rows that are listed by number, in this data set, can be added to by a click. */
  function followClicks(): void {
    const { rows } = store.getState()
    const isListed = rows?.at && !rows.where && isOnlyHere(rows)
    store.setState({ ...(!isListed && { rows: numbered(source, []), nth: null }), follows: 'clicks' })
  }

  function toggle(clicked: number, rows = [clicked, clicked + 1]): Promise<void> {
    followClicks()
    const change = async (): Promise<void> => {
      const aimed = store.getState().rows
      const picked = aimed && (await reach.pick(aimed))
      if (!picked || store.getState().rows !== aimed) return
      moveTo(numbered(source, (hasRow(picked.ranges, clicked) ? subtract : unite)(picked.ranges, rows)))
    }
    return (clicks = clicks.then(change))
  }

  const hasRule = (): boolean => aimedIndex(rulesNow(), store.getState()) < rulesNow().length

  /** A new rule is aimed at once: the click that left the field may be its edit, and comes before the rows are found. */
  async function aimAtTyped(rows: Selector): Promise<string | null> {
    const before = store.getState()
    const isNew = !hasRule()
    const steps = edits.getState().past.length
    if (isNew) store.setState({ rows, nth: placesOf(rulesNow(), rows).length, follows: null })
    const { error } = await reach.pick(rows)
    if (store.getState().rows !== (isNew ? rows : before.rows)) return error
    if (error !== null) {
      while (isNew && hasRule() && edits.getState().past.length > steps) edits.undo()
      if (!hasRule()) store.setState(before)
      return error
    }
    if (!isNew) moveTo(rows)
    store.setState({ follows: null })
    await showOne()
    return null
  }

  async function typeRows(text: string): Promise<string | null> {
    const aimed = store.getState().rows
    try {
      if (!aimed || text.trim() === rowsText(aimed)) return null
      return await aimAtTyped(withTypedRows(source, aimed, text))
    } catch (error) {
      return messageOf(error)
    }
  }

  selection.subscribe(({ column, loaded }, before) => {
    if (column !== before.column) store.setState(ALL)
    else if (store.getState().follows === 'row' && loaded?.row !== before.loaded?.row) aimAtShownRow()
  })

  return {
    ...store,
    aimAt: (rows) => aim({ rows, nth: null, follows: null }),
    aimAtShownRow,
    aimAtRule(index) {
      const rules = rulesNow()
      const { rows } = rules[index]
      aim({ rows, nth: placesOf(rules, rows).indexOf(index), follows: null })
    },
    moveTo,
    typeRows,
    followClicks,
    toggle,
    showOne,
  }
}
