import { create } from 'zustand'

export interface Message {
  title: string
  text: string
  /** A way on. */
  action?: { label: string; run(): void }
}

/** A failure that belongs to no one panel. The newest replaces the last. */
export const useMessage = create<{ message: Message | null }>(() => ({ message: null }))

export function showMessage(message: Message | null): void {
  useMessage.setState({ message })
}
