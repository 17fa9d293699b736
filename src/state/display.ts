import { useMemo } from 'react'
import { create } from 'zustand'
import { DEFAULT_LOOK, type Look } from '../core/render/look.ts'
import { chooseRole, type Role, type Roles, rolesFor } from '../core/render/roles.ts'
import { onDatasetChange } from './dataset.ts'
import { type Shown, useShown } from './shown.ts'

export { type Role, ROLE_LABELS } from '../core/render/roles.ts'

/** `x` and `y` are the point in the middle of the stage, from 0 to 1, so that pictures of any size can share a camera. */
export interface Camera {
  /** 1 fits the stage. */
  zoom: number
  x: number
  y: number
}

export interface Comparison {
  /** Null takes the likeliest other column. */
  column: string | null
  overlay: boolean
  opacity: number
}

interface DisplayState {
  /** By column name. */
  looks: ReadonlyMap<string, Look>
  /** Null leaves it to the tensor's shape. */
  view: string | null
  camera: Camera
  comparison: Comparison
}

export const FITTED: Camera = { zoom: 1, x: 0.5, y: 0.5 }

export const useDisplay = create<DisplayState>(() => ({
  looks: new Map(),
  view: null,
  camera: FITTED,
  comparison: { column: null, overlay: false, opacity: 0.5 },
}))

function lookOf({ looks }: DisplayState, column: string | undefined): Look {
  return (column !== undefined && looks.get(column)) || DEFAULT_LOOK
}

export function useLook(column: string | undefined): Look {
  return useDisplay((state) => lookOf(state, column))
}

export function setLook(column: string, change: Partial<Look>): void {
  useDisplay.setState((state) => ({ looks: new Map(state.looks).set(column, { ...lookOf(state, column), ...change }) }))
}

/** Shows this index of a logical dimension. */
export function setIndex({ column, plan }: Shown, dim: number, index: number, change: Partial<Look> = {}): void {
  const { at } = lookOf(useDisplay.getState(), column)
  setLook(column, { ...change, at: plan.axes.map((_, axis) => (axis === plan.axes[dim] ? index : (at[axis] ?? 0))) })
}

export function setView(view: string | null): void {
  useDisplay.setState({ view, camera: FITTED })
}

export function setCamera(camera: Camera): void {
  useDisplay.setState({ camera })
}

export function setComparison(change: Partial<Comparison>): void {
  useDisplay.setState(({ comparison }) => ({ comparison: { ...comparison, ...change } }))
}

/** A role for each logical dimension of the plan on show; none where there is no such plan. */
export function useRoles(): Roles {
  const shown = useShown((state) => state.shown)
  const chosen = useDisplay((state) => lookOf(state, shown?.column).roles)
  return useMemo(() => (shown ? rolesFor(shown.plan, chosen) : { roles: [], guessed: false }), [shown, chosen])
}

/** `dim` is logical. Choosing a taken role swaps. */
export function setRole(dim: number, role: Role): void {
  const { shown } = useShown.getState()
  if (!shown) return
  setLook(shown.column, { roles: chooseRole(shown.plan, lookOf(useDisplay.getState(), shown.column).roles, dim, role) })
}

onDatasetChange(() => useDisplay.setState(useDisplay.getInitialState()))
