import { useEffect, useState } from 'react'
import { useStore } from 'zustand'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { CallAnswer, CallName } from '../../worker/calls/index.ts'
import type { Request } from '../dataset/scope.ts'
import { useDataset } from './dataset.ts'

export interface Asked<Answer> {
  /** The newest answer, kept while a later request is under way or has failed. */
  answer: Answer | null
  error: string | null
  pending: boolean
}

/** Asks the worker whenever `request`, which is plain JSON, changes, and cancels what was asked before. */
export function useCall<Name extends CallName>(name: Name, request: Request<Name> | null): Asked<CallAnswer<Name>> {
  const { call, retries } = useDataset()
  const attempt = useStore(retries)
  const key = JSON.stringify(request)
  const [done, setDone] = useState({
    key: 'null',
    answer: null as CallAnswer<Name> | null,
    error: null as string | null,
  })

  useEffect(() => {
    if (key === 'null') return
    const controller = new AbortController()
    call(name, JSON.parse(key) as Request<Name>, { signal: controller.signal }).then(
      (answer) => setDone({ key, answer, error: null }),
      (error: unknown) => isAbort(error) || setDone(({ answer }) => ({ key, answer, error: messageOf(error) })),
    )
    return () => controller.abort()
  }, [call, name, key, attempt])

  return {
    answer: done.answer,
    error: done.key === key ? done.error : null,
    pending: key !== 'null' && done.key !== key,
  }
}
