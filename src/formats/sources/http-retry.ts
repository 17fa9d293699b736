import { corsRefusal, NoAnswer, PassingFailure } from './http-errors.ts'

const WAITS_MS = [100, 400, 1500]
const LONGEST_WAIT_MS = 10_000
/** A connection that is silent for this long is given up. */
const SILENCE_MS = 30_000

/** One try at a request. Call `alive` whenever data arrives. */
export interface Attempt {
  signal: AbortSignal
  alive: () => void
}

/** Settles as `work` does, or at once when the signal aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal!.reason)
    if (signal?.aborted) abort()
    signal?.addEventListener('abort', abort)
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort))
  })
}

async function attempt<T>(work: (attempt: Attempt) => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  signal?.throwIfAborted()
  const controller = new AbortController()
  let timer: ReturnType<typeof setTimeout> | undefined
  const alive = (): void => {
    clearTimeout(timer)
    timer = setTimeout(() => controller.abort(), SILENCE_MS)
  }
  alive()
  try {
    return await unlessAborted(work({ signal: controller.signal, alive }), signal)
  } finally {
    clearTimeout(timer)
    // Ends a download that is unfinished or unwanted.
    controller.abort()
  }
}

/** A browser hides why a request failed, but one that asks to read nothing still shows whether the server is there. */
function answersOpaquely(url: URL, signal: AbortSignal | undefined): Promise<boolean> {
  const probe = ({ signal }: Attempt): Promise<boolean> =>
    fetch(url, { method: 'HEAD', mode: 'no-cors', signal }).then(
      (response) => response.type === 'opaque',
      () => false,
    )
  return attempt(probe, signal)
}

export async function withRetries<T>(
  url: URL,
  signal: AbortSignal | undefined,
  work: (attempt: Attempt) => Promise<T>,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt(work, signal)
    } catch (error) {
      if (!(error instanceof PassingFailure)) throw error
      if (failures === WAITS_MS.length) {
        throw error instanceof NoAnswer && (await answersOpaquely(url, signal)) ? corsRefusal(url) : error
      }
      const wait = Math.min(LONGEST_WAIT_MS, Math.max(WAITS_MS[failures], error.retryAfterMs))
      await unlessAborted(new Promise((resolve) => setTimeout(resolve, wait)), signal)
    }
  }
}
