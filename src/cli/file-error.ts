import { getSystemErrorMap } from 'node:util'
import { UserError } from '../core/errors.ts'

type Handler = (error: NodeJS.ErrnoException) => never

export function reasonOf({ errno }: NodeJS.ErrnoException): string | undefined {
  return errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1]
}

/** A handler for `catch` that words a failed system call, such as "Cannot read x.npy: permission denied". */
function cannot(action: string): Handler {
  return (error) => {
    const reason = reasonOf(error)
    throw reason ? new UserError(`Cannot ${action}: ${reason}`) : error
  }
}

export const cannotRead = (path: string): Handler => cannot(`read ${path}`)
export const cannotWrite = (path: string): Handler => cannot(`write ${path}`)

/**
 * Makes a system call on this thread. A trip to Node's thread pool takes longer than the call, which tells in a folder
 * of thousands of files.
 */
export function attempt<T, Else>(call: () => T, onError: (error: NodeJS.ErrnoException) => Else): T | Else {
  try {
    return call()
  } catch (error) {
    return onError(error as NodeJS.ErrnoException)
  }
}
