import { wrap } from 'comlink'
import { type CallServer, connectCalls, type RemoteCall } from '../jobs/pool/remote.ts'

export function connectWorker(worker: Worker, onCrash?: (error: Error) => void): RemoteCall {
  const crashed = new Promise<never>((_, reject) => {
    worker.addEventListener('error', (event) => {
      const error = new Error(`The background worker stopped${event.message ? `: ${event.message}` : ''}`)
      worker.terminate()
      onCrash?.(error)
      reject(error)
    })
  })
  return connectCalls(wrap<CallServer>(worker), crashed)
}
