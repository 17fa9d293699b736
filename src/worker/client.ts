import type { Context } from '../formats/context.ts'
import type { RemoteCall } from '../jobs/remote.ts'
import type { CallAnswer, CallName, CallRequest } from './calls/index.ts'
import { connectWorker } from './connect.ts'

let connection: RemoteCall | null = null

/** Asks the worker that owns the open file. Errors keep their name and message. */
export function call<Name extends CallName>(
  name: Name,
  request: CallRequest<Name>,
  context: Context = {},
): Promise<CallAnswer<Name>> {
  connection ??= connectWorker(
    new Worker(new URL('./main.ts', import.meta.url), { type: 'module' }),
    () => (connection = null),
  )
  return connection(name, request, context) as Promise<CallAnswer<Name>>
}
