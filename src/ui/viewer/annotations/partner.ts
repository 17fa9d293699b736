import { useMemo } from 'react'
import { BOX_NAME, POINT_NAME } from '../../../core/render/annotations/annotation.ts'
import { DEFAULT_LOOK, type Look } from '../../../core/render/look.ts'
import { elementCount } from '../../../core/tensor/tensor.ts'
import type { DatasetInfo } from '../../../dataset/dataset.ts'
import { shownRecipe } from '../../../state/dataset/edits.ts'
import { type Shown, tryShowing } from '../../../state/dataset/shown.ts'
import { useDisplay, useEdits, useInfo, useLook } from '../../../state/hooks/dataset.ts'
import { useRowRules } from '../../../state/hooks/rules.ts'
import { useCall } from '../../../state/hooks/use-call.ts'
import { useNewest } from '../../../state/hooks/use-newest.ts'
import type { Judged, Styled } from '../../../worker/calls/annotations.ts'

export const isNamedAsPlane = (name: string): boolean => /mask|seg|label|annot|target|depth|one_?hot/i.test(name)

/** The columns that can be drawn with this one. */
export function partnersOf({ columns, listedShapes }: DatasetInfo, column: string | null): string[] {
  return [...columns.map(({ name }) => name), ...listedShapes].filter((name) => name !== column)
}

const mayBePlane = ({ shape, uniformShape }: DatasetInfo['columns'][number]): boolean =>
  ((shape ?? uniformShape)?.length ?? 2) >= 2

/** The first column whose name says that it marks something in this one. */
export function namedPartner(info: DatasetInfo, column: string | null): string | undefined {
  const partners = partnersOf(info, column)
  const mask = info.columns.find((own) => own.name !== column && mayBePlane(own) && isNamedAsPlane(own.name))
  return mask?.name ?? partners.find((name) => BOX_NAME.test(name)) ?? partners.find((name) => POINT_NAME.test(name))
}

/** The column that the user chose to draw with this one, else the likeliest. */
export function usePartner(column: string | null): string | undefined {
  const info = useInfo()
  const chosen = useDisplay((state) => state.comparison.column)
  const partners = partnersOf(info, column)
  const plane = info.columns.find((own) => own.name !== column && mayBePlane(own))
  return partners.find((name) => name === chosen) ?? namedPartner(info, column) ?? plane?.name ?? partners[0]
}

/** With only the part of its look that bears on what it is, so that a slider does not have it judged again. */
function useStyled(column: string | null): Styled | null {
  const recipe = useEdits((state) => shownRecipe(state, column))
  const rules = useRowRules(column ?? '', 0)
  const { roles, drawAs, map, mode, alone } = useLook(column ?? undefined)
  const look: Look = { ...DEFAULT_LOOK, roles, drawAs, map, mode, alone }
  return column === null || !rules ? null : { column, recipe, rules, look }
}

/** What `column` is to the pictures of `picture`; null until that is known. */
export function useJudged(
  picture: string | null,
  column: string | null,
): { judged: Judged | null; error: string | null } {
  const [under, own] = [useStyled(picture), useStyled(column)]
  const { answer, error } = useCall('judgeAnnotation', under && own && { ...own, picture: under })
  return { judged: !error && answer?.column === column && answer.picture === picture ? answer : null, error }
}

/** A row of a tensor column, or why there is none to show. Until it has been read, the row before it. */
export function useShownRow(column: string | null, row: number): { shown: Shown | null; why: string } {
  const { done, error } = useNewest('layout', column === null ? null : { request: { column, row } })
  const recipe = useEdits((state) => shownRecipe(state, column))
  const rules = useRowRules(column ?? '', done?.request.row ?? row)
  return useMemo(() => {
    if (column === null || done?.request.column !== column) return { shown: null, why: (column && error) ?? '' }
    if (!done.answer) return { shown: null, why: done.request.row === row ? nullRow(column) : '' }
    const tried = rules && tryShowing({ ...done.request, layout: done.answer }, rules, recipe)
    if (tried?.shown && elementCount(tried.shown.plan.logical.shape) === 0)
      return { shown: null, why: done.request.row === row ? `This row is empty in ${column}` : '' }
    return { shown: tried?.shown ?? null, why: tried?.error ?? '' }
  }, [column, row, done, error, rules, recipe])
}

export const nullRow = (column: string): string => `This row is null in ${column}`
