import { UserError } from '../core/errors.ts'
import type { Member } from '../dataset/collection.ts'
import type { Dataset, OpenOptions } from '../dataset/dataset.ts'
import type { ScanSession } from '../jobs/overview/session.ts'
import { datasetOf, host, type OfDataset } from './datasets.ts'

/** The page chooses the id, as it does for a data set. */
export interface OfScan {
  scan: number
}

interface Scan {
  members: Member[]
  options: OpenOptions
  /** The open data sets that the session has yet to be told of. */
  joined: Map<string, Dataset>
  session?: Promise<ScanSession>
}

const scans = new Map<number, Scan>()

/** The first data set to join starts the scan. Its code loads only with the first question, after the first picture. */
export async function joinScan(
  request: OfScan & OfDataset & Pick<Scan, 'members' | 'options'> & { member: string },
): Promise<void> {
  const { scan, members, options, member } = request
  if (!scans.has(scan)) scans.set(scan, { members, options, joined: new Map() })
  scans.get(scan)!.joined.set(member, datasetOf(request))
}

export async function sessionOf({ scan: id }: OfScan): Promise<ScanSession> {
  const scan = scans.get(id)
  if (!scan) throw new UserError('The file is no longer open. Open it again')
  scan.session ??= import('../jobs/overview/session.ts').then(
    ({ ScanSession }) => new ScanSession(scan.members, scan.options, host),
  )
  const session = await scan.session
  for (const [name, dataset] of scan.joined) session.adopt(name, dataset)
  scan.joined.clear()
  return session
}

export async function closeScan({ scan }: OfScan): Promise<void> {
  scans.delete(scan)
}
