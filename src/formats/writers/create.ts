import type { Schema } from 'apache-arrow'
import type { Codec } from '../table.ts'
import type { Target } from './targets.ts'
import type { Writer } from './writer.ts'

/** `npyShape` is the whole array's, which a .npy file states before its values. */
export async function createWriter(target: Target, schema: Schema, codec: Codec, npyShape: number[]): Promise<Writer> {
  if (target === 'parquet') return (await import('../parquet/writer.ts')).createParquetWriter(schema, codec)
  if (target === 'npy') return (await import('./npy.ts')).createNpyWriter(schema, npyShape)
  const { createIpcFileWriter, createIpcStreamWriter } = await import('../ipc/writer.ts')
  return (target === 'arrow' ? createIpcFileWriter : createIpcStreamWriter)(schema, codec)
}
