import { defaultRoles } from '../render/roles.ts'
import type { DType } from '../tensor/dtype.ts'
import { permuted } from '../tensor/permutation.ts'
import { elementCount, type Layout, type Run } from '../tensor/tensor.ts'
import { type Measured, MOST_CHANNELS } from './measure.ts'
import { mergeMoments, type Moments } from './moments.ts'

/** The elements of a vector up to this long count as its channels. */
const LONGEST_VECTOR = 64

/** The rows that have one layout. `shape` and `dimNames` are logical. */
export interface LayoutCount {
  dtype: DType
  shape: number[]
  dimNames: string[] | null
  rows: number
}

/** What some rows of a column add up to. It can be posted, and two of them merge. */
export interface Tally {
  rows: number
  nullRows: number
  invalidRows: number
  nullElements: number
  layouts: Map<string, LayoutCount>
  /** By the number of channels that the rows have, since a grey picture's values belong to no colour. */
  channels: Map<number, Moments[]>
}

export function emptyTally(): Tally {
  return { rows: 0, nullRows: 0, invalidRows: 0, nullElements: 0, layouts: new Map(), channels: new Map() }
}

/** The logical dimension along which a row has channels, if it has. */
export function channelDimOf(shape: number[], dimNames: string[] | null): number | null {
  if (elementCount(shape) === 0) return null
  if (shape.length === 1) return shape[0] <= LONGEST_VECTOR ? 0 : null
  const dim = defaultRoles(shape, dimNames).roles.indexOf('colour')
  return dim >= 0 && shape[dim] <= MOST_CHANNELS ? dim : null
}

export function logicalLayout({ dtype, shape, dimNames, permutation }: Layout): Omit<LayoutCount, 'rows'> {
  return { dtype, shape: permuted(shape, permutation), dimNames: dimNames && permuted(dimNames, permutation) }
}

export function physicalChannelDim(layout: Layout): number | null {
  const { shape, dimNames } = logicalLayout(layout)
  const dim = channelDimOf(shape, dimNames)
  return dim === null ? null : (layout.permutation?.[dim] ?? dim)
}

function addLayout({ layouts }: Tally, layout: LayoutCount): void {
  const key = `${layout.dtype} ${layout.shape.join()} ${layout.dimNames?.join()}`
  layouts.set(key, { ...layout, rows: layout.rows + (layouts.get(key)?.rows ?? 0) })
}

function addChannels({ channels }: Tally, more: Moments[]): void {
  const known = channels.get(more.length)
  channels.set(more.length, known ? known.map((moments, channel) => mergeMoments(moments, more[channel])) : more)
}

/** `measured` is null unless the run holds tensors. */
export function addRun(tally: Tally, run: Run, measured: Measured | null): void {
  tally.rows += run.count
  if (run.kind === 'null') tally.nullRows += run.count
  else if (run.kind === 'invalid') tally.invalidRows += run.count
  else addLayout(tally, { ...logicalLayout(run), rows: run.count })
  if (!measured) return
  tally.nullElements += measured.nulls
  addChannels(tally, measured.channels)
}

/** Adds `more` to `tally`, and gives that. */
export function mergeTally(tally: Tally, more: Tally): Tally {
  tally.rows += more.rows
  tally.nullRows += more.nullRows
  tally.invalidRows += more.invalidRows
  tally.nullElements += more.nullElements
  for (const layout of more.layouts.values()) addLayout(tally, layout)
  for (const moments of more.channels.values()) addChannels(tally, moments)
  return tally
}

export function commonestFirst({ layouts }: Tally): LayoutCount[] {
  return [...layouts.values()].sort((a, b) => b.rows - a.rows)
}
