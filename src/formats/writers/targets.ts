import type { Codec } from '../table.ts'

const IPC_CODECS: Codec[] = ['none', 'lz4', 'zstd']

interface TargetRow {
  label: string
  /** The first is the usual one. */
  suffixes: string[]
  codecs: Codec[]
  /** It holds one column's rows stacked into an array, with no schema and no nulls. */
  bareArray?: true
  /** It holds each column as an array of its own, with no nulls; and perhaps metadata, or arrays of text. */
  namedArrays?: { metadata?: true; text?: true }
  /** pyarrow cannot read a null row of a fixed-size list from it. */
  losesNullLists?: true
  /** Set on the container of `save_to_disk`, which alone `load_from_disk` reads: the one suffix that `datasets` knows it by. */
  savedAs?: string
}

const ROWS = {
  parquet: {
    label: 'Parquet',
    suffixes: ['.parquet'],
    codecs: ['none', 'snappy', 'zstd', 'gzip', 'lz4'],
    losesNullLists: true,
  },
  arrow: { label: 'Arrow IPC file', suffixes: ['.arrow', '.feather'], codecs: IPC_CODECS },
  arrows: { label: 'Arrow IPC stream', suffixes: ['.arrows'], codecs: IPC_CODECS, savedAs: '.arrow' },
  npy: { label: 'NumPy array', suffixes: ['.npy'], codecs: ['none'], bareArray: true },
  npz: { label: 'NumPy archive', suffixes: ['.npz'], codecs: ['none'], namedArrays: { text: true } },
  safetensors: { label: 'safetensors', suffixes: ['.safetensors'], codecs: ['none'], namedArrays: { metadata: true } },
} satisfies Record<string, TargetRow>

export type Target = keyof typeof ROWS

/** The containers that can be written. */
export const TARGETS: Record<Target, TargetRow> = ROWS

export const TARGET_NAMES = Object.keys(TARGETS) as Target[]

export function targetOfName(name: string): Target | undefined {
  return TARGET_NAMES.find((target) => TARGETS[target].suffixes.some((suffix) => name.toLowerCase().endsWith(suffix)))
}

/** Whether tensors are written as plain arrays: in logical order, and with no type of Arrow's. */
export function holdsPlainArrays(target: Target): boolean {
  return Boolean(TARGETS[target].bareArray ?? TARGETS[target].namedArrays)
}

/** The input's own container where it can be written. Files of named arrays become tables, as they did in 0.1.0. */
export function targetLike(format: string): Target {
  return TARGET_NAMES.find((target) => target === format && !TARGETS[target].namedArrays) ?? 'parquet'
}

/** As `targetLike`, for a model or other set of whole arrays, which stays one. */
export function targetOfArrays(format: string): Target {
  return format === 'torch' ? 'safetensors' : (TARGET_NAMES.find((target) => target === format) ?? 'parquet')
}

export function withoutSuffix(name: string): string {
  return name.replace(/(?<=[^/])\.[a-z]\w*$/i, '')
}
