import { create } from 'zustand'

export interface Message {
  title: string
  text: string
  /** Not a failure, so it goes away by itself. */
  isNote?: boolean
  /** A way on. */
  action?: { label: string; run(): void }
}

/** What belongs to no one panel. The newest replaces the last. */
export const useMessage = create<{ message: Message | null }>(() => ({ message: null }))

export function showMessage(message: Message | null): void {
  useMessage.setState({ message })
}
