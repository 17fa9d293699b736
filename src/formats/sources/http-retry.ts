import { corsRefusal, NoAnswer, PassingFailure } from './http-errors.ts'
import { reportWait } from './waits.ts'

const WAITS_MS = [100, 400, 1500]
/** The hub counts requests in windows of five minutes. A server that asks for more is not waited for. */
const LONGEST_WAIT_MS = 301_000
/** A connection that is silent for this long is given up. */
const SILENCE_MS = 30_000

/** For each origin that has asked for it, the time until which nothing is sent there, and the last report of that. */
const holds = new Map<string, { from: number; until: number; reported: number }>()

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

async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined
  await unlessAborted(new Promise((resolve) => (timer = setTimeout(resolve, ms))), signal).finally(() =>
    clearTimeout(timer),
  )
}

function hold({ origin }: URL, ms: number): void {
  const [known, now] = [holds.get(origin), Date.now()]
  if (known && known.until > now) known.until = Math.max(known.until, now + ms)
  else holds.set(origin, { from: now, until: now + ms, reported: -1 })
}

async function waitOutHold({ origin }: URL, signal: AbortSignal | undefined): Promise<void> {
  for (let held; (held = holds.get(origin)) && held.until > Date.now();) {
    const [done, total] = [Date.now(), held.until].map((time) => Math.round((time - held!.from) / 1000))
    if (done > held.reported) reportWait({ label: "Waiting for the server's rate limit", done, total, unit: 'seconds' })
    held.reported = done
    await sleep(Math.min(1000, held.until - Date.now()), signal)
  }
}

export async function withRetries<T>(
  url: URL,
  signal: AbortSignal | undefined,
  work: (attempt: Attempt) => Promise<T>,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    await waitOutHold(url, signal)
    try {
      return await attempt(work, signal)
    } catch (error) {
      if (!(error instanceof PassingFailure) || error.retryAfterMs > LONGEST_WAIT_MS) throw error
      if (failures === WAITS_MS.length) {
        throw error instanceof NoAnswer && (await answersOpaquely(url, signal)) ? corsRefusal(url) : error
      }
      if (error.retryAfterMs > WAITS_MS[failures]) hold(url, error.retryAfterMs)
      else await sleep(WAITS_MS[failures], signal)
    }
  }
}
