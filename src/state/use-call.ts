import { useEffect, useState } from 'react'
import { isAbort, messageOf } from '../core/errors.ts'
import type { CallAnswer, CallName, CallRequest } from '../worker/calls/index.ts'
import { call } from '../worker/client.ts'
import { useDataset } from './dataset.ts'

export interface Asked<Answer> {
  /** The newest answer, kept while a later request is under way or has failed. */
  answer: Answer | null
  error: string | null
  pending: boolean
}

/** Asks the worker whenever `request`, which is plain JSON, changes, and cancels what was asked before. */
export function useCall<Name extends CallName>(name: Name, request: CallRequest<Name> | null): Asked<CallAnswer<Name>> {
  const info = useDataset((state) => state.info)
  const key = JSON.stringify(request)
  const [done, setDone] = useState({
    info,
    key: 'null',
    answer: null as CallAnswer<Name> | null,
    error: null as string | null,
  })

  useEffect(() => {
    if (key === 'null') return
    const controller = new AbortController()
    call(name, JSON.parse(key) as CallRequest<Name>, { signal: controller.signal }).then(
      (answer) => setDone({ info, key, answer, error: null }),
      (error: unknown) =>
        isAbort(error) ||
        setDone((last) => ({ info, key, answer: last.info === info ? last.answer : null, error: messageOf(error) })),
    )
    return () => controller.abort()
  }, [name, key, info])

  const current = done.info === info && done.key === key
  return {
    answer: done.info === info ? done.answer : null,
    error: current ? done.error : null,
    pending: key !== 'null' && !current,
  }
}
