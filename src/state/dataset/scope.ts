import type { StoreApi } from 'zustand/vanilla'
import type { Context } from '../../formats/context.ts'
import type { CallAnswer, CallName, CallRequest } from '../../worker/calls/index.ts'
import type { Opened } from '../../worker/calls/open.ts'
import type { WorkerCall } from '../../worker/client.ts'
import type { Activity } from '../app/activity.ts'
import type { Shell } from '../app/shell.ts'
import type { Source } from '../app/source.ts'

/** What the app lends to every data set. */
export interface Services {
  shell: Shell
  call: WorkerCall
  activity: Activity
}

/** A request without the data set's id, which its own `call` adds. */
export type Request<Name extends CallName> = Omit<CallRequest<Name>, 'dataset'>

/** What the parts of one data set's state share. */
export interface Scope extends Opened, Pick<Activity, 'runTask' | 'showMessage'> {
  /** Its id in the worker. */
  id: number
  source: Source
  shell: Shell
  /** Aborts when the data set is closed, and with it every call and task. */
  signal: AbortSignal
  /** Counts up when the user asks to try again. Whatever keeps a failure listens. */
  retries: StoreApi<number>
  call: <Name extends CallName>(name: Name, request: Request<Name>, context?: Context) => Promise<CallAnswer<Name>>
}
