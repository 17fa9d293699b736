import { useMemo } from 'react'
import { useStore } from 'zustand'
import type { Selector } from '../../core/recipe/recipe.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import type { RowRule } from '../../jobs/rules/apply.ts'
import { columnEditsOf } from '../dataset/edited.ts'
import { shownRules } from '../dataset/edits.ts'
import type { Picked } from '../dataset/reach.ts'
import { useDataset, useEdits } from './dataset.ts'

/** Every column's rules and recipe. The array stays the same until they change. */
export function useColumnEdits(): ColumnEdit[] {
  const recipes = useEdits((state) => state.recipes)
  const rules = useEdits((state) => state.rules)
  return useMemo(() => columnEditsOf({ recipes, rules }), [recipes, rules])
}

/** The rules that a row is shown through; null until it is known which pick it. */
export function useRowRules(column: string, row: number): RowRule[] | null {
  const { reach } = useDataset()
  const rules = useEdits((state) => shownRules(state, column))
  const text = useStore(reach, () => JSON.stringify(reach.ofRow(column, rules, row)))
  return useMemo(() => JSON.parse(text) as RowRule[] | null, [text])
}

/** Null until the worker has answered. */
export function usePicked(selector: Selector | null): Picked | null {
  const { reach } = useDataset()
  return useStore(reach, () => selector && reach.picked(selector))
}
