import type { ReactNode } from 'react'

/** Fills its parent. `onOpen` is called when the user asks for a closer look at the selected row. */
export function Gallery(_: { onOpen?: () => void }): ReactNode {
  return null
}
