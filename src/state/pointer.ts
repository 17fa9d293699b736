import { create } from 'zustand'

interface PointerState {
  /** What the user points at, as offsets into the row's flat elements: a pixel's channels, or one cell of the strip. */
  pointed: { from: 'picture' | 'strip'; elements: number[] } | null
}

export const usePointer = create<PointerState>(() => ({ pointed: null }))
