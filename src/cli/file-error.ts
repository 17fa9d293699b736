import { getSystemErrorMap } from 'node:util'
import { UserError } from '../core/errors.ts'

type Handler = (error: NodeJS.ErrnoException) => never

/** A handler for `catch` that words a failed system call, such as "Cannot read x.npy: permission denied". */
function cannot(action: string): Handler {
  return (error) => {
    const reason = error.errno === undefined ? undefined : getSystemErrorMap().get(error.errno)?.[1]
    throw reason ? new UserError(`Cannot ${action}: ${reason}`) : error
  }
}

export const cannotRead = (path: string): Handler => cannot(`read ${path}`)
export const cannotWrite = (path: string): Handler => cannot(`write ${path}`)
