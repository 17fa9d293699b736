import { getSystemErrorMap } from 'node:util'
import { UserError } from '../core/errors.ts'

/** A handler for `catch` that words a failed system call, such as "Cannot read x.npy: permission denied". */
export function cannotRead(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const reason = error.errno === undefined ? undefined : getSystemErrorMap().get(error.errno)?.[1]
    throw reason ? new UserError(`Cannot read ${path}: ${reason}`) : error
  }
}
