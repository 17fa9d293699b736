import type { Schema } from 'apache-arrow'
import type { ArrayData } from '../arrow/array.ts'
import type { Context } from '../context.ts'
import type { Codec, EncodedField } from '../table.ts'

/** One row group or record batch, independent of its place in the file, so that it can be made in any worker. */
export interface EncodedBatch<Note = unknown> {
  rows: number
  chunks: Uint8Array[]
  /** What the footer needs to know, in a form that can be posted between workers. */
  note: Note
}

/** Takes fields over as they are stored in a file of the writer's own container. */
export interface Copier<Note = unknown> {
  /** `place` is among the output's fields. */
  accepts(place: number, field: EncodedField): boolean
  /** In place of the writer's `append`. `rest` holds all other fields, from a writer of those alone. */
  append(
    rest: EncodedBatch<Note>,
    copies: ReadonlyMap<number, EncodedField>,
    write: (chunks: Uint8Array[]) => Promise<void>,
    context: Context,
  ): Promise<void>
}

/** Writes one file, front to back. It does no I/O: each method returns the bytes that come next. */
export interface Writer<Note = unknown> {
  /** True where `encode` keeps state, so that one writer must encode every batch, in order. */
  readonly sequential: boolean
  encode(columns: ArrayData[], context: Context): Promise<EncodedBatch<Note>>
  begin(): Uint8Array[]
  /** Takes the batches in order, each from this writer or from another made with the same arguments. */
  append(batch: EncodedBatch<Note>): Uint8Array[]
  copier?: Copier<Note>
  finish(): Promise<Uint8Array[]>
}

/** Throws a UserError that names the column where the container cannot hold its type. */
export type CreateWriter = (schema: Schema, codec: Codec) => Promise<Writer>
