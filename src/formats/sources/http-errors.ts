import { UserError } from '../../core/errors.ts'

/** A failure that may pass, so that the request is worth making again. */
export class PassingFailure extends UserError {
  readonly retryAfterMs: number

  constructor(message: string, retryAfterMs = 0) {
    super(message)
    this.retryAfterMs = retryAfterMs
  }
}

/** No answer came. In a browser this is also how a CORS refusal looks. */
export class NoAnswer extends PassingFailure {}

const DOWNLOAD = 'Download the file and open the copy'
const PASSING_STATUSES = [408, 425, 429, 500, 502, 503, 504]

export function statusError({ host }: URL, response: Response): UserError {
  const { status } = response
  if (status === 401) {
    return new UserError(`${host} asks for a login (HTTP 401): the file is private or gated. ${DOWNLOAD}`)
  }
  if (status === 403) {
    return new UserError(`${host} forbids access to the file (HTTP 403): it is not public, or the link has expired`)
  }
  if (status === 404 || status === 410) {
    return new UserError(`The file was not found on ${host} (HTTP ${status}). Check the address`)
  }
  if (!PASSING_STATUSES.includes(status)) return new UserError(`${host} did not send the file (HTTP ${status})`)
  const trouble = status === 429 ? 'is limiting requests' : 'is failing'
  const retryAfterMs = Number(response.headers.get('retry-after')) * 1000 || 0
  return new PassingFailure(`${host} ${trouble} (HTTP ${status}). Try again later`, retryAfterMs)
}

export function noAnswer({ host }: URL, error: unknown): NoAnswer {
  // Node names the cause; browsers keep it from scripts.
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause.message.trim() : ''
  return new NoAnswer(`Cannot reach ${host}${cause && ` (${cause})`}. Check the address and the connection`)
}

export function corsRefusal({ host }: URL): UserError {
  return new UserError(
    `${host} does not let other sites read its files (CORS). ${DOWNLOAD}, or use the command line, as in "stridescope inspect URL"`,
  )
}

export function noRanges({ host }: URL, response: Response): UserError {
  if (response.headers.get('content-type')?.startsWith('text/html')) {
    return new UserError(`The address gives an HTML page of ${host}, not a data file. Use the file's download address`)
  }
  return new UserError(`${host} does not support range requests, which reading part of a file needs. ${DOWNLOAD}`)
}

export function fileChanged({ host }: URL): UserError {
  return new UserError(`The file changed on ${host} while it was being read. Open it again`)
}
