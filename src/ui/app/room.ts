import { createContext, use } from 'react'
import type { Panels } from '../../state/hooks/panels.ts'

/** How the workspace shares out the window. */
export interface Room extends Panels {
  /** Whether the picture has the window to itself. */
  isAlone: boolean
  setAlone: (isAlone: boolean) => void
}

export const RoomContext = createContext<Room | null>(null)

export function useRoom(): Room {
  return use(RoomContext)!
}
