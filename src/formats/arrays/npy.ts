import { UserError } from '../../core/errors.ts'
import type { OpenOptions } from '../containers.ts'
import type { Context } from '../context.ts'
import type { ByteSource } from '../sources/source.ts'
import type { Table } from '../table.ts'
import { checkComplete } from './header.ts'
import { readNpyHeader } from './npy-header.ts'
import { arrayTable } from './table.ts'

export async function openNpy(source: ByteSource, context: Context, options: OpenOptions): Promise<Table> {
  const header = await readNpyHeader(source, context)
  // The file is of no use without its one array. One that is only too large for a row still opens, and says so.
  if (header.element.kind === 'refused') throw new UserError(header.element.error)
  checkComplete(header, source.length - header.offset)
  return arrayTable({ format: 'npy', codec: 'none' }, [{ ...header, name: 'array', source }], options)
}
