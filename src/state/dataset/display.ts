import { createStore, type StoreApi } from 'zustand/vanilla'
import { DEFAULT_LOOK, type Look } from '../../core/render/look.ts'
import { chooseRole, type Role } from '../../core/render/roles.ts'
import type { Edits } from './edits.ts'
import type { Shown } from './shown.ts'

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

export interface Display {
  /** By column name. */
  looks: ReadonlyMap<string, Look>
  /** Null leaves it to the tensor's shape. */
  view: string | null
  camera: Camera
  comparison: Comparison
  /** The field that captions the gallery; "" for none, and null until the user chooses. */
  caption: string | null
}

export interface DisplayStore extends StoreApi<Display> {
  setLook: (column: string, change: Partial<Look>) => void
  /** Makes the change from `before` to the column's present look a step that can be undone. */
  recordLook: (column: string, before: Look) => void
  /** Shows this index of a logical dimension. */
  setIndex: (shown: Shown, dim: number, index: number, change?: Partial<Look>) => void
  /** `dim` is logical. Choosing a taken role swaps. */
  setRole: (shown: Shown, dim: number, role: Role) => void
  setView: (view: string | null) => void
  setCamera: (camera: Camera) => void
  setComparison: (change: Partial<Comparison>) => void
}

export const FITTED: Camera = { zoom: 1, x: 0.5, y: 0.5 }

export const DEFAULT_DISPLAY: Display = {
  looks: new Map(),
  view: null,
  camera: FITTED,
  comparison: { column: null, overlay: false, opacity: 0.5 },
  caption: null,
}

export function lookOf({ looks }: Display, column: string | undefined): Look {
  return (column !== undefined && looks.get(column)) || DEFAULT_LOOK
}

export function createDisplay(edits: Edits): DisplayStore {
  const store = createStore<Display>(() => DEFAULT_DISPLAY)
  const lookNow = (column: string): Look => lookOf(store.getState(), column)
  const setLook = (column: string, change: Partial<Look>): void =>
    store.setState(({ looks }) => ({ looks: new Map(looks).set(column, { ...lookNow(column), ...change }) }))

  return {
    ...store,
    setLook,
    recordLook(column, before) {
      const after = lookNow(column)
      const keys = (Object.keys(after) as (keyof Look)[]).filter(
        (key) => JSON.stringify(after[key]) !== JSON.stringify(before[key]),
      )
      const show = (look: Look): void => setLook(column, Object.fromEntries(keys.map((key) => [key, look[key]])))
      if (keys.length > 0) edits.record({ undo: () => show(before), redo: () => show(after) })
    },
    setIndex({ column, plan }, dim, index, change = {}) {
      const { at } = lookNow(column)
      setLook(column, {
        ...change,
        at: plan.axes.map((_, axis) => (axis === plan.axes[dim] ? index : (at[axis] ?? 0))),
      })
    },
    setRole: ({ column, plan }, dim, role) =>
      setLook(column, { roles: chooseRole(plan, lookNow(column).roles, dim, role) }),
    setView: (view) => store.setState({ view, camera: FITTED }),
    setCamera: (camera) => store.setState({ camera }),
    setComparison: (change) => store.setState(({ comparison }) => ({ comparison: { ...comparison, ...change } })),
  }
}
