import { UserError } from '../../core/errors.ts'
import type { OpenOptions } from '../containers.ts'
import { checkpoint, type Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'
import type { Table } from '../table.ts'
import { unknownFormat } from '../unknown-format.ts'
import { readNpyHeader } from './npy-header.ts'
import type { StoredArray } from './rows.ts'
import { arrayTable } from './table.ts'
import { DEFLATED, type FileEntry, listMembers, openMember } from './zip.ts'

/** A decoder holds a window and buffers, so each member gets its lasting one only when its elements are read. */
function onFirstRead(length: number, open: (context: Context) => Promise<ByteSource>): ByteSource {
  let member: ByteSource | undefined
  return {
    length,
    read: async (offset, count, context = {}) => (member ??= await open(context)).read(offset, count, context),
  }
}

async function arrayOf(archive: ByteSource, entry: FileEntry, context: Context): Promise<StoredArray> {
  const name = entry.filename.replace(/\.npy$/, '')
  try {
    const member = await openMember(archive, entry, context)
    const source =
      entry.compressionMethod === DEFLATED
        ? onFirstRead(member.length, (reading) => openMember(archive, entry, reading))
        : member
    return { ...(await readNpyHeader(member, context)), name, source }
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    return {
      name,
      element: { kind: 'refused', error: error.message, size: 0 },
      shape: [],
      fortran: false,
      source: archive,
      offset: 0,
    }
  }
}

/** A zip archive of .npy files. */
export async function openNpz(source: ByteSource, context: Context, options: OpenOptions): Promise<Table> {
  const members = await listMembers(source, context)
  const entries = members.filter(({ filename }) => filename.endsWith('.npy') && !filename.startsWith('__MACOSX/'))
  if (members.some(({ filename }) => filename.endsWith('/data.pkl'))) {
    throw unknownFormat('a PyTorch pickle, which is never loaded', 'Save the tensors with safetensors')
  }
  if (entries.length === 0) throw unknownFormat('a zip archive with no .npy arrays in it', 'Unpack it first')
  const arrays: StoredArray[] = []
  for (const entry of entries) {
    await checkpoint(context)
    context.onProgress?.({ label: 'Listing arrays', done: arrays.length, total: entries.length, unit: 'files' })
    arrays.push(await arrayOf(source, entry, context))
  }
  const codec = entries.some(({ compressionMethod }) => compressionMethod === DEFLATED) ? 'gzip' : 'none'
  return arrayTable({ format: 'npz', codec }, arrays, options)
}
