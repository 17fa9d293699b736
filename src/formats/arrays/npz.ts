import { UserError } from '../../core/errors.ts'
import type { OpenOptions } from '../containers.ts'
import { checkpoint, type Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'
import type { Table } from '../table.ts'
import { unknownFormat } from '../unknown-format.ts'
import { readNpyHeader } from './npy-header.ts'
import { refusedArray, type StoredArray } from './rows.ts'
import { arrayTable } from './table.ts'
import { DEFLATED, type FileEntry, memberOnFirstRead, openMember } from './zip.ts'

async function arrayOf(archive: ByteSource, entry: FileEntry, context: Context): Promise<StoredArray> {
  const name = entry.filename.replace(/\.npy$/, '')
  try {
    const member = await openMember(archive, entry, context)
    // A decoder holds a window and buffers, so a member gets its lasting one only when its elements are read.
    const source = entry.compressionMethod === DEFLATED ? memberOnFirstRead(archive, entry) : member
    return { ...(await readNpyHeader(member, context)), name, source, verbatim: { offset: 0, bytes: member.length } }
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    return refusedArray(name, error.message)
  }
}

/** A zip archive of .npy files. */
export async function openNpz(
  source: ByteSource,
  members: FileEntry[],
  context: Context,
  options: OpenOptions,
): Promise<Table> {
  const entries = members.filter(({ filename }) => filename.endsWith('.npy'))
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
