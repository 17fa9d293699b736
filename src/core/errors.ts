/** A failure whose message is written for the user and names the cause. Any other exception is a bug. */
export class UserError extends Error {
  override name = 'UserError'
}

/** A next step names a flag in the terminal, and a control in the page. The build says which of the two this is. */
export function advice(inTerminal: string, inPage: string): string {
  return import.meta.env?.SSR === false ? inPage : inTerminal
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError'
}
