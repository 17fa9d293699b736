import { advice, UserError } from '../../../core/errors.ts'
import { LoginError } from '../source.ts'
import { hasHubToken } from './access.ts'

/** The path is not in the repository, or is no folder. */
export class NoEntry extends UserError {}

const GIVE_TOKEN = advice('Set HF_TOKEN, or log in with "hf auth login"', 'Enter a token of your account')
const BAD_TOKEN = 'Invalid credentials in Authorization header'

/** The hub's own reasons, as `hf_raise_for_status` of huggingface_hub tells them apart. Null for any other. */
export function hubError({ host }: URL, { status, headers }: Response): UserError | null {
  const code = headers.get('x-error-code')
  if (code === 'RevisionNotFound') return new UserError(`The repository on ${host} has no such branch, tag or commit`)
  if (code === 'EntryNotFound')
    return new NoEntry(`The repository on ${host} has no such file or folder (HTTP 404). Check the path`)
  if (headers.get('x-error-message') === BAD_TOKEN)
    return new LoginError(`${host} does not accept the token: it is mistyped, expired or revoked. ${GIVE_TOKEN}`)
  if (code === 'GatedRepo') {
    return new LoginError(
      hasHubToken()
        ? `The repository is gated, and the token gives no access to it (HTTP ${status}). Accept its terms on ${host}, and check that the token may read gated repositories`
        : `The repository is gated (HTTP ${status}), so its terms must be accepted on ${host}. ${GIVE_TOKEN}`,
    )
  }
  if (code !== 'RepoNotFound' && status !== 401) return null
  const closed = hasHubToken() ? ', and the token may not read it' : `. ${GIVE_TOKEN}, if the name is right`
  return new LoginError(
    `${host} shows no such repository (HTTP ${status}). Either the name is mistyped, or it is private or gated${closed}`,
  )
}
