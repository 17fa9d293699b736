import { createStore } from 'zustand/vanilla'
import { messageOf } from '../../core/errors.ts'
import { isEmptyRecipe } from '../../core/recipe/flags.ts'
import { countRows, type RowRanges } from '../../core/recipe/ranges.ts'
import { picksAll, type Rule, type Selector } from '../../core/recipe/recipe.ts'
import { type BoundRule, type RowRule, rulesOfRow } from '../../jobs/rules/apply.ts'
import type { Watched } from '../store.ts'
import type { Scope } from './scope.ts'

/** The rows that a selector picks in one data set; none, if there is an error. */
export interface Picked {
  ranges: RowRanges
  error: string | null
}

/** Which of this data set's rows the rules pick. The worker is asked when first needed, and `answers` counts up. */
export interface Reach extends Watched<{ answers: number }> {
  pick: (selector: Selector) => Promise<Picked>
  /** Null until the worker has answered, as are the next two. */
  picked: (selector: Selector) => Picked | null
  bound: (column: string, rules: Rule[]) => BoundRule[] | null
  ofRow: (column: string, rules: Rule[], row: number) => RowRule[] | null
}

export function createReach({ info, call, retries }: Scope): Reach {
  const store = createStore(() => ({ answers: 0 }))
  const asked = new WeakMap<Selector, Promise<Picked>>()
  const known = new WeakMap<Selector, Picked>()
  const failed = new Set<Selector>()
  const everyRow: Picked = { ranges: [0, info.rows], error: null }
  const announce = (): void => store.setState(({ answers }) => ({ answers: answers + 1 }))

  async function ask(selector: Selector): Promise<Picked> {
    const answer = await call('rowsPicked', { selector }).then(
      (ranges) => ({ ranges, error: null }),
      (error: unknown) => ({ ranges: [], error: messageOf(error) }),
    )
    if (answer.error !== null) failed.add(selector)
    known.set(selector, answer)
    announce()
    return answer
  }

  function pick(selector: Selector): Promise<Picked> {
    if (!asked.has(selector)) asked.set(selector, ask(selector))
    return asked.get(selector)!
  }

  function picked(selector: Selector): Picked | null {
    if (picksAll(selector)) return everyRow
    void pick(selector)
    return known.get(selector) ?? null
  }

  function bound(column: string, rules: Rule[]): BoundRule[] | null {
    const picks = rules.map(({ rows }) => picked(rows))
    if (picks.includes(null)) return null
    const declared = info.columns.find(({ name }) => name === column)
    const flat = (declared?.shape ?? declared?.uniformShape)?.length === 1
    return rules.flatMap(({ recipe }, index) => {
      const { ranges } = picks[index]!
      if (ranges.length === 0 || isEmptyRecipe(recipe)) return []
      return { index, recipe, ranges, whole: countRows(ranges) === info.rows, flat }
    })
  }

  retries.subscribe(() => {
    for (const selector of failed) asked.delete(selector)
    failed.clear()
    announce()
  })

  return {
    ...store,
    pick,
    picked,
    bound,
    ofRow(column, rules, row) {
      const all = bound(column, rules)
      return all && rulesOfRow(all, row).map(({ index, recipe, whole, flat }) => ({ index, recipe, whole, flat }))
    },
  }
}
