import type { Context } from '../formats/context.ts'
import type { RemoteCall } from '../jobs/pool/remote.ts'
import type { CallAnswer, CallName, CallRequest } from './calls/index.ts'
import { connectWorker } from './connect.ts'

let connection: RemoteCall | null = null
let crashListener: ((error: Error) => void) | undefined

/** Asks the worker that owns the open file. Errors keep their name and message. */
export function call<Name extends CallName>(
  name: Name,
  request: CallRequest<Name>,
  context: Context = {},
): Promise<CallAnswer<Name>> {
  connection ??= connectWorker(new Worker(new URL('./main.ts', import.meta.url), { type: 'module' }), (error) => {
    connection = null
    crashListener?.(error)
  })
  return connection(name, request, context) as Promise<CallAnswer<Name>>
}

/** After a crash the next call starts a new worker, which has nothing open. */
export function onWorkerCrash(listener: (error: Error) => void): void {
  crashListener = listener
}
