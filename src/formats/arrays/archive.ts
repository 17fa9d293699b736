import type { OpenOptions } from '../containers.ts'
import type { Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'
import type { Table } from '../table.ts'
import { openNpz } from './npz.ts'
import { listMembers } from './zip.ts'

/** numpy and PyTorch both write zip archives, which only their members tell apart. */
export async function openArchive(source: ByteSource, context: Context, options: OpenOptions): Promise<Table> {
  const members = (await listMembers(source, context)).filter(({ filename }) => !filename.startsWith('__MACOSX/'))
  const pickle = members.find(({ filename }) => /^[^/]*\/data\.pkl$/.test(filename))
  if (!pickle) return openNpz(source, members, context, options)
  return (await import('../torch/open.ts')).openTorch(source, members, pickle, context, options)
}
