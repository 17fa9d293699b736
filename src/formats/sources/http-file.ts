import { UserError } from '../../core/errors.ts'
import { brokenDownload, fileChanged, noRanges, statusError } from './http-errors.ts'
import { requestFile } from './http-request.ts'
import { type Attempt, withRetries } from './http-retry.ts'

const [OK, PARTIAL, OUT_OF_RANGE] = [200, 206, 416]
/** Across origins a script may be denied the first; the second is always readable (Fetch, "CORS-safelisted"). */
const VERSION_HEADERS = ['etag', 'last-modified']

function contentRange(response: Response): { start: number; total: number | null } | null {
  const [, start, total] = /^bytes (\d+)-\d+\/(\d+|\*)$/.exec(response.headers.get('content-range') ?? '') ?? []
  return start ? { start: Number(start), total: total === '*' ? null : Number(total) } : null
}

function contentLength(response: Response): number | null {
  const text = response.headers.get('content-length')
  return text === null ? null : Number(text)
}

/** One version of a file on a server. Only `bytes=first-last` and `bytes=first-` are sent: they need no CORS preflight. */
export class HttpFile {
  length = 0
  readonly #url: URL
  #version: Headers | null = null

  constructor(url: URL) {
    this.#url = url
  }

  /** Learns the file's length, and gives up to `wanted` of its first bytes. */
  open(wanted: number, signal: AbortSignal | undefined): Promise<Uint8Array> {
    return withRetries(this.#url, signal, async (attempt) => {
      let response = await this.#request(`0-${wanted - 1}`, attempt)
      if (response.status === OUT_OF_RANGE || contentLength(response) === 0) return new Uint8Array(0)
      // Some servers answer so only because the range is the whole file.
      if (response.status === OK) response = await this.#request('0-0', attempt)
      if (response.status !== PARTIAL) throw noRanges(this.#url, response)
      // Content-Range may be hidden from other origins, but the length of an open range is not.
      const length = contentRange(response)?.total ?? contentLength(await this.#request('0-', attempt))
      if (length === null)
        throw new UserError(`${this.#url.host} does not say how long the file is. Download it instead`)
      this.length = length
      this.#version = response.headers
      const head = new Uint8Array(Math.min(wanted, length))
      let received = 0
      await this.#receive(response, head, attempt, (count) => (received += count))
      return head.subarray(0, received)
    })
  }

  async read(
    start: number,
    end: number,
    signal: AbortSignal,
    onBytes: (received: number) => void,
  ): Promise<Uint8Array> {
    const bytes = new Uint8Array(end - start)
    // A server may send less than was asked for, and a broken download goes on from where it stopped.
    for (let received = 0; received < bytes.length;) {
      await withRetries(this.#url, signal, async (attempt) => {
        if (received === bytes.length) return
        const response = await this.#request(`${start + received}-${end - 1}`, attempt)
        this.#checkPart(response, start + received)
        await this.#receive(response, bytes.subarray(received), attempt, (count) => onBytes((received += count)))
      })
    }
    return bytes
  }

  async #request(range: string, { signal }: Attempt): Promise<Response> {
    const response = await requestFile(this.#url, { headers: { range: `bytes=${range}` }, signal })
    if (![OK, PARTIAL, OUT_OF_RANGE].includes(response.status)) throw statusError(this.#url, response)
    return response
  }

  #checkPart(response: Response, start: number): void {
    const range = contentRange(response)
    // The strongest header that both answers show decides: mirrors may date one version differently.
    const name = VERSION_HEADERS.find((header) => this.#version?.has(header) && response.headers.has(header))
    const isOtherVersion = name !== undefined && this.#version?.get(name) !== response.headers.get(name)
    if (isOtherVersion || response.status === OUT_OF_RANGE || (range?.total ?? this.length) !== this.length) {
      throw fileChanged(this.#url)
    }
    const isWholeFile = start === 0 && contentLength(response) === this.length
    const isPart = response.status === PARTIAL && (range?.start ?? start) === start
    if (!isPart && !isWholeFile) throw noRanges(this.#url, response)
  }

  /** Copies the body into `bytes`, until either ends. */
  async #receive(
    response: Response,
    bytes: Uint8Array,
    attempt: Attempt,
    onBytes: (count: number) => void,
  ): Promise<void> {
    const broken = (): never => {
      throw brokenDownload(this.#url)
    }
    const reader = response.body!.getReader()
    for (let at = 0; ;) {
      const { value } = await reader.read().catch(broken)
      if (!value) return at > 0 ? undefined : broken()
      if (at === bytes.length) return
      const piece = value.subarray(0, bytes.length - at)
      bytes.set(piece, at)
      at += piece.length
      attempt.alive()
      onBytes(piece.length)
    }
  }
}
