import { UserError } from '../core/errors.ts'
import type { Member } from '../dataset/collection.ts'
import type { OpenOptions } from '../dataset/dataset.ts'
import type { ScanSession } from '../jobs/overview/session.ts'
import { host } from './datasets.ts'

/** The page chooses the id, as it does for a data set. */
export interface OfScan {
  scan: number
}

const sessions = new Map<number, Promise<ScanSession>>()

export function startSession(id: number, members: Member[], options: OpenOptions): void {
  if (sessions.has(id)) return
  const loading = import('../jobs/overview/session.ts')
  sessions.set(
    id,
    loading.then(({ ScanSession }) => new ScanSession(members, options, host)),
  )
}

export function sessionOf({ scan: id }: OfScan): Promise<ScanSession> {
  const session = sessions.get(id)
  if (!session) throw new UserError('The file is no longer open. Open it again')
  return session
}

export function endSession(id: number): void {
  sessions.delete(id)
}
