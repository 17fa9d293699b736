import type { Context } from '../formats/context.ts'
import type { RemoteCall } from '../jobs/pool/remote.ts'
import type { CallAnswer, CallName, CallRequest } from './calls/index.ts'
import { connectWorker } from './connect.ts'

/** Asks the worker that holds the open data sets. Errors keep their name and message. */
export type WorkerCall = <Name extends CallName>(
  name: Name,
  request: CallRequest<Name>,
  context?: Context,
) => Promise<CallAnswer<Name>>

/** The first call starts the worker. After a crash the next starts another, which has nothing open. */
export function createWorkerCall(onCrash: (error: Error) => void): WorkerCall {
  let connection: RemoteCall | null = null
  return (name, request, context = {}) => {
    connection ??= connectWorker(new Worker(new URL('./main.ts', import.meta.url), { type: 'module' }), (error) => {
      connection = null
      onCrash(error)
    })
    return connection(name, request, context) as Promise<CallAnswer<typeof name>>
  }
}
