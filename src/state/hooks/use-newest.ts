import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { useStore } from 'zustand'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { CallAnswer, CallName } from '../../worker/calls/index.ts'
import type { Request } from '../dataset/scope.ts'
import { useDataset } from './dataset.ts'

/** A request, with whatever the caller needs to make sense of its answer once the question has moved on. */
interface Question<Name extends CallName> {
  request: Request<Name>
  /** Asks again when this changes, though the request has not. */
  revision?: unknown
}

export interface Newest<Asked, Answer> {
  done: (Asked & { answer: Answer }) | null
  error: string | null
}

/**
 * For quick calls that follow a drag. Where `useCall` cancels, this lets the call in flight finish and then sends the
 * newest question, so that answers keep coming however fast the question changes.
 */
export function useNewest<Name extends CallName, Asked extends Question<Name>>(
  name: Name,
  question: Asked | null,
): Newest<Asked, CallAnswer<Name>> {
  const { call, retries } = useDataset()
  const [state, setState] = useState<Newest<Asked, CallAnswer<Name>>>({ done: null, error: null })
  const queue = useRef({ busy: false, next: null as Asked | null })

  const ask = useEffectEvent(async () => {
    const line = queue.current
    line.next = question
    if (line.busy) return
    line.busy = true
    while (line.next) {
      const asked = line.next
      line.next = null
      await call(name, asked.request).then(
        (answer) => setState({ done: { ...asked, answer }, error: null }),
        (error: unknown) => isAbort(error) || setState({ done: null, error: messageOf(error) }),
      )
    }
    line.busy = false
  })

  const key = JSON.stringify([question?.request, question?.revision, useStore(retries)])
  useEffect(() => void ask(), [key])
  return state
}
