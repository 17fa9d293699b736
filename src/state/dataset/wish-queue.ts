import type { LRUCache } from 'lru-cache'
import { createStore } from 'zustand/vanilla'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Watched } from '../store.ts'
import type { Scope } from './scope.ts'

interface QueueOptions<Wish, Answer extends object> {
  cache: LRUCache<string, Answer>
  /** Which of those that wait go in the next request; none, if it is too early. */
  pick(waiting: Wish[]): Wish[]
  fetch(wishes: Wish[], signal: AbortSignal): Promise<Answer[]>
  failure(message: string): Answer
  isFailure(answer: Answer): boolean
}

/** Its state is the number of wishes that have failed. */
export interface WishQueue<Wish, Answer> extends Watched<number> {
  cached(wish: Wish): Answer | undefined
  /** Delivers an answer, and another after a retry, until the function that it returns is called. */
  request(wish: Wish, deliver: (answer: Answer) => void): () => void
  send: () => void
}

/** Sends one request at a time, so that fast scrolling only reads the rows where it stops. A wish is plain JSON. */
export function createWishQueue<Wish extends object, Answer extends object>(
  { retries }: Scope,
  options: QueueOptions<Wish, Answer>,
): WishQueue<Wish, Answer> {
  const { cache } = options
  const store = createStore(() => 0)
  const waiting = new Map<Wish, (answer: Answer) => void>()
  const failed = new Map<Wish, (answer: Answer) => void>()
  let batch: { wishes: Wish[]; controller: AbortController } | null = null

  function settle(wish: Wish, answer: Answer): void {
    const deliver = waiting.get(wish)
    waiting.delete(wish)
    // A failure may pass, as when a connection drops.
    if (!options.isFailure(answer)) cache.set(JSON.stringify(wish), answer)
    else if (deliver) failed.set(wish, deliver)
    deliver?.(answer)
  }

  function send(): void {
    const wishes = batch || waiting.size === 0 ? [] : options.pick([...waiting.keys()])
    if (wishes.length === 0) return
    const controller = new AbortController()
    batch = { wishes, controller }
    const fail = (error: unknown): void => {
      const failure = options.failure(isAbort(error) ? 'Reading was cancelled' : messageOf(error))
      if (!controller.signal.aborted) for (const wish of wishes) settle(wish, failure)
    }
    void options
      .fetch(wishes, controller.signal)
      .then((answers) => wishes.forEach((wish, index) => settle(wish, answers[index])), fail)
      .finally(() => {
        batch = null
        store.setState(failed.size)
        send()
      })
  }

  retries.subscribe(() => {
    for (const [wish, deliver] of failed) waiting.set(wish, deliver)
    failed.clear()
    store.setState(0)
    send()
  })

  return {
    ...store,
    cached: (wish) => cache.get(JSON.stringify(wish)),
    request(wish, deliver) {
      const known = cache.get(JSON.stringify(wish))
      if (known) deliver(known)
      else waiting.set(wish, deliver)
      queueMicrotask(send)
      return () => {
        waiting.delete(wish)
        if (failed.delete(wish)) store.setState(failed.size)
        if (batch && !batch.wishes.some((other) => waiting.has(other))) batch.controller.abort()
      }
    },
    send,
  }
}
