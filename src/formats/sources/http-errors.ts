import { UserError } from '../../core/errors.ts'
import { unescaped } from '../../core/text/escapes.ts'
import { hasHubToken, isOnHub } from './hub/access.ts'
import { hubError } from './hub/errors.ts'
import { AccessError } from './source.ts'

/** A failure that may pass, so that the request is worth making again. */
export class PassingFailure extends AccessError {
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

/** The header in which the local server says why a file that it relays did not come. */
export const RELAYED_ERROR = 'stridescope-error'

/** From `Retry-After`, as seconds or a date, or from the hub's `RateLimit` once no request remains. */
function demandedWaitMs({ headers }: Response): number {
  const after = headers.get('retry-after') ?? ''
  const reset = /;\s*r=0\s*;\s*t=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1]
  return Math.max(Number(reset ?? 0) * 1000, Number(after) * 1000 || Date.parse(after) - Date.now() || 0)
}

export function statusError(url: URL, response: Response): UserError {
  const { status, headers } = response
  const relayed = unescaped(headers.get(RELAYED_ERROR) ?? '')
  if (!PASSING_STATUSES.includes(status)) {
    if (relayed) return status === 404 ? new UserError(relayed) : new AccessError(relayed)
    return (isOnHub(url) && hubError(url, response)) || refusal(url, status)
  }
  const waitMs = demandedWaitMs(response)
  const trouble = status === 429 ? 'is limiting requests' : 'is failing'
  const when = waitMs > 60_000 ? `in ${Math.ceil(waitMs / 60_000)} minutes` : 'later'
  const hint = status === 429 && isOnHub(url) && !hasHubToken() ? '. A token raises the limit' : ''
  return new PassingFailure(relayed || `${url.host} ${trouble} (HTTP ${status}). Try again ${when}${hint}`, waitMs)
}

function refusal({ host }: URL, status: number): UserError {
  if (status === 401) {
    return new AccessError(`${host} asks for a login (HTTP 401): the file is private or gated. ${DOWNLOAD}`)
  }
  if (status === 403) {
    return new AccessError(`${host} forbids access to the file (HTTP 403): it is not public, or the link has expired`)
  }
  if (status === 404 || status === 410) {
    return new UserError(`The file was not found on ${host} (HTTP ${status}). Check the address`)
  }
  return new UserError(`${host} did not send the file (HTTP ${status})`)
}

export function brokenDownload({ host }: URL): PassingFailure {
  return new PassingFailure(`The connection to ${host} broke during a download. Try again`)
}

export function noAnswer({ host }: URL, error: unknown): NoAnswer {
  // Node names the cause; browsers keep it from scripts.
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause.message.trim() : ''
  return new NoAnswer(`Cannot reach ${host}${cause && ` (${cause})`}. Check the address and the connection`)
}

export function corsRefusal({ host }: URL): UserError {
  return new AccessError(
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
