import { UserError } from '../core/errors.ts'

export const FETCH_AGAIN = 'Download or copy the file again, or wait until it is fully written'

/** For a file that ends too soon, which the readers of every container can find. */
export function cutShort(cause: string): UserError {
  return new UserError(`${cause}. ${FETCH_AGAIN}`)
}

/** The bytes are plainly of the format, and are not those that were written. */
export class ChecksumError extends UserError {
  constructor(what: string) {
    super(`The file is damaged: ${what} fails its checksum. Download or copy the file again`)
  }
}
